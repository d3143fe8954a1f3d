agent-missing = { $agent } no está instalado: no se encontró `{ $program }`.
    .remedy = Instálalo con `npm install -g { $package }` o elige otro agente.
agent-broken = { $agent } no arrancó: { $cause }
    .remedy = Ejecuta `{ $program }` en una terminal para ver el error y actualízalo si es antiguo.
agent-signed-out = { $agent } no tiene la sesión iniciada.
    .remedy = Ejecuta `{ $login }` en una terminal.
agent-no-key = El llavero no tiene una clave de API para { $agent }.
    .remedy = Guarda una con `longrun key set { $name }`.
    .window-remedy = Guarda una en Ajustes, o desactiva el pago con clave de API.
agent-provider-key = El proveedor "{ $provider }" de Codex necesita la variable de entorno { $variable }, que no está definida.
    .remedy = Expórtala en el perfil de tu shell y vuelve a iniciar Longrun.
agent-ungated = { $agent } no aceptó el hook de Longrun, así que los comandos arriesgados no esperarían tu aprobación.
    .remedy = Actualízalo y comprueba que la política de tu organización permite los hooks.
agent-no-sandbox = El sandbox de { $agent } no puede arrancar: { $cause }
    .remedy = En Linux, instala bubblewrap y socat y permite los espacios de nombres de usuario. Para que el agente trabaje con todos tus permisos, usa --no-sandbox.
    .window-remedy = En Linux, instala bubblewrap y socat y permite los espacios de nombres de usuario. Para que el agente trabaje con todos tus permisos, desactiva el sandbox en las opciones de agente de la ejecución.
agent-windows-no-sandbox = { $agent } no tiene sandbox en Windows.
    .remedy = Para que trabaje con todos tus permisos, ejecuta `longrun settings --unsandboxed-checks true`. Para tener sandbox, usa Longrun en WSL 2.
    .window-remedy = Para que trabaje con todos tus permisos, permite comprobaciones sin sandbox en Ajustes. Para tener sandbox, usa Longrun en WSL 2.
agent-windows-codex-sandbox = El sandbox elevado de Codex para Windows no está configurado.
    .remedy = Inicia `codex` una vez y deja que configure su sandbox como administrador. Para que trabaje con todos tus permisos, ejecuta `longrun settings --unsandboxed-checks true`.
    .window-remedy = Inicia Codex una vez y deja que configure su sandbox como administrador. Para que trabaje con todos tus permisos, permite comprobaciones sin sandbox en Ajustes.
agent-codex-argument = CODEX_ARGS, en loop.env, tiene un argumento que Longrun no admite: { $argument }
    .remedy = Escríbelo como `-c clave=valor` o quítalo.
agent-codex-unsandboxed = CODEX_ARGS, en loop.env, desactiva el sandbox, lo que requiere tu consentimiento explícito.
    .remedy = Quita ese argumento o acéptalo con --no-sandbox.
    .window-remedy = Quita ese argumento o desactiva el sandbox en las opciones de agente de la ejecución.
agent-bad-command = El comando del agente no es bash válido. { $cause }
    .remedy = Pruébalo en una terminal y revisa las comillas.
agent-command-missing = El comando del agente empieza por `{ $program }`, que no se encontró o no es ejecutable.
    .remedy = Instálalo o indica su ruta relativa al directorio del proyecto.
agent-account-subscription = Tu suscripción: { $who }
agent-account-own-key = La clave de API con la que { $agent } inició sesión, cobrada por token
agent-account-variable = La clave de API de { $variable }, cobrada por token
agent-account-keyring = La clave de API que guardaste en el llavero, cobrada por token
agent-account-provider = Tu cuenta con el proveedor "{ $provider }"
agent-account-command = Tu comando de agente decide qué cuenta paga. Longrun no puede saberlo
agent-gateway-no-key = { $agent } está configurado para usar el gateway { $host } y no tiene una clave para él. Longrun no envía tu inicio de sesión a un gateway.
    .remedy = Pon la clave del gateway en { $variable } o quita la URL base. Para que este gateway reciba tu inicio de sesión, define LONGRUN_TRUSTED_GATEWAYS={ $host }.
agent-gateway-vendor-key = { $agent } está configurado para usar el gateway { $host }, y la clave del llavero no fue emitida por ese gateway.
    .remedy = Ejecuta sin --api-key o quita la URL base. Para que este gateway reciba la clave, define LONGRUN_TRUSTED_GATEWAYS={ $host }.
    .window-remedy = Desactiva el pago con clave de API o quita la URL base. Para que este gateway reciba la clave, define LONGRUN_TRUSTED_GATEWAYS={ $host }.
agent-account-gateway-variable = El gateway { $host }, con la clave de { $variable }
agent-account-gateway-keyring = El gateway { $host }, con la clave que guardaste en el llavero
agent-account-gateway-own-key = El gateway { $host }, con la clave de la configuración de { $agent }
agent-account-trusted-gateway = { $account }, a través del gateway { $host }
