host-no-bash = No se encontró bash, y Longrun ejecuta las comprobaciones con él.
    .remedy = Instala bash. En Windows, instala Git for Windows, que lo incluye.
host-no-keyring = No hay un servicio de llavero (keyring) activo en esta sesión.
    .remedy = Inicia uno, como GNOME Keyring o KWallet, o indica el secreto en una variable de entorno.
host-keyring-unusable = No se puede usar el llavero: { $cause }
    .remedy = Desbloquéalo y vuelve a intentarlo.
