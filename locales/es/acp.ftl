acp-account-model = El proveedor "{ $provider }" en OpenCode, con el modelo { $model }
acp-account-github-token = La suscripción de Copilot del token de { $variable }

acp-handshake-failed = El comando del agente no abrió una sesión de Agent Client Protocol (ACP): { $cause }
    .remedy = Comprueba que inicia el agente en modo ACP. Si el agente escribe fuera del proyecto, concede ese directorio en "Acceso del sandbox", en el objetivo.
acp-signed-out = El agente ACP no tiene una sesión iniciada.
    .remedy = Ábrelo en una terminal e inicia sesión.
acp-model-rejected = { $agent } no aceptó el modelo "{ $model }".
    .remedy = Elige uno de sus modelos con --model. En OpenCode, la forma es proveedor/modelo.
    .window-remedy = Elige uno de sus modelos en las opciones de agente de la ejecución. En OpenCode, el formato es proveedor/modelo.
acp-no-keyring = { $agent } no puede usar una clave del llavero de Longrun.
    .remedy = Ejecuta con --api-key=false y dale la clave al agente como describe su documentación.
    .window-remedy = Desactiva el pago con clave de API y pasa la clave al agente como describe su documentación.
acp-policy-overridden = La política del sistema { $path } hace que { $agent } ignore la política de Longrun, así que los comandos arriesgados no esperarían tu aprobación.
    .remedy = Elige otro agente. O usa --agent-acp, con el que Longrun solo retiene las llamadas a herramientas para las que el agente pide permiso.
    .window-remedy = Elige otro agente. O inicia este como agente ACP; en ese caso, Longrun solo retiene las llamadas a herramientas para las que pide permiso.
acp-keeps-log = Un agente ACP personalizado no puede escribir comprobaciones ocultas: puede guardar un log de la sesión, donde el agente de la ejecución podría leerlas.
    .remedy = Elige un agente integrado para este paso, como Codex o Claude Code.

acp-sandboxed = El agente se ejecuta en el sandbox de Longrun.
acp-unsandboxed = El agente se ejecuta sin sandbox.
acp-limit-gates = { $agent }: Longrun solo retiene una llamada arriesgada hasta que la apruebes si el agente pide permiso para hacerla.
acp-limit-network = { $agent }: sus comandos pueden usar la red y modificar su configuración, porque se ejecutan en el mismo sandbox que el agente.
acp-limit-usage = { $agent }: puede informar tarde del uso de tokens o no hacerlo, así que un límite de tokens o de coste puede aplicarse tarde o nunca.
acp-limit-notes = { $agent }: tus notas y respuestas tardías le llegan en el ciclo siguiente.
acp-limit-compaction = { $agent }: Longrun no puede hacer que compacte su contexto.
acp-limit-quota = { $agent }: no informa de su cuota de uso, así que Longrun no puede reservar una parte ni detectar el uso adicional de pago.
acp-limit-own-rules = { $agent }: las reglas de aprobación de Longrun sustituyen tus reglas de permiso y bloqueo, y los subagentes quedan desactivados.
acp-limit-port = { $agent }: escucha en un puerto de loopback, que Longrun protege con una contraseña aleatoria.

acp-agent = Agente ACP
acp-command-hint = El comando que inicia el agente en modo Agent Client Protocol, por ejemplo: qwen --acp
acp-limitations = Limitaciones de este agente
acp-gates-partial = Longrun solo retiene una llamada arriesgada hasta que la apruebes si el agente pide permiso para hacerla.
