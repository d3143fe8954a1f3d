sandbox-unavailable = Las comprobaciones ejecutan el código del agente, y este sistema no tiene sandbox para ellas: { $cause }
    .remedy = En Linux, instala bubblewrap y permite los espacios de nombres de usuario. Para que las comprobaciones se ejecuten con todos tus permisos, ejecuta `longrun settings --unsandboxed-checks true`.
    .window-remedy = En Linux, instala bubblewrap y permite los espacios de nombres de usuario. Para que las comprobaciones se ejecuten con todos tus permisos, permítelo en Ajustes.
sandbox-windows = Las comprobaciones ejecutan el código del agente, y Windows no tiene sandbox para ellas. Codex es el único agente con sandbox propio en Windows.
    .remedy = Para tener un sandbox completo, usa Longrun en WSL 2. Para que las comprobaciones y los demás agentes se ejecuten con todos tus permisos, ejecuta `longrun settings --unsandboxed-checks true`.
    .window-remedy = Para tener un sandbox completo, usa Longrun en WSL 2. Para que las comprobaciones y los demás agentes se ejecuten con todos tus permisos, permite comprobaciones sin sandbox en Ajustes.
sandbox-setup-failed = El sandbox de una comprobación no arrancó: { $cause }
    .remedy = Revisa las rutas y los puertos de "Acceso del sandbox" en el objetivo y vuelve a iniciar la ejecución.
sandbox-setup-offline = El comando de preparación { $command } necesita la red, que el sandbox bloquea: { $output }
    .remedy = Añade "Red: sí" a las restricciones del objetivo, o quita el comando de preparación si el proyecto ya funciona sin él.
sandbox-accept-question = ¿Permitir que las comprobaciones ejecuten el código de un agente con todos tus permisos en este equipo?
sandbox-accept = Permitir comprobaciones sin sandbox
sandbox-accept-hint = Solo se aplica si este sistema no tiene sandbox. Las comprobaciones ejecutan entonces el código del agente con todos tus permisos, y consta en el comprobante de la ejecución. En Windows, también se aplica a un agente sin sandbox.
sandbox-waived = Este sistema no tiene sandbox para las comprobaciones. Como aceptaste, ejecutan el código del agente con todos tus permisos.
sandbox-grants = Fuera del sandbox, las comprobaciones pueden acceder a: { $grants }
sandbox-invalid-grant = "{ $text }" en "Acceso del sandbox" no es un puerto local, una ruta ni una variable.
    .remedy = Escribe, por ejemplo: Acceso del sandbox: puerto 5432, `/run/postgresql`, `~/datos` (escritura), `$PGPASSWORD`
sandbox-privileged-port = El puerto { $port } es menor que 1024 y no se puede redirigir al sandbox.
    .remedy = Mueve el servicio a un puerto más alto, o escribe "Red: sí" en el objetivo.
sandbox-needs =
    El sandbox bloqueó algo que { $ids } intentó usar. No se gastó ningún token.
    Para permitirlo, añade estas líneas a las restricciones del objetivo. Para continuar sin ello, vuelve a iniciar la ejecución.
    { $lines }
sandbox-doctor = Sandbox de las comprobaciones
