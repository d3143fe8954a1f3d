## Connections

remote-no-ssh = No se encontró ssh. Longrun lo necesita para conectarse a un host.
    .remedy = Instala el cliente de OpenSSH.
remote-invalid-destination = “{ $destination }” no es un destino SSH.
    .remedy = Indica lo que escribirías después de `ssh`, como `dev@box.example`.
remote-ssh-failed = ssh no pudo conectarse: { $output }
    .remedy = Revisa el destino, y que `ssh` entre con una clave y sin hacer preguntas.
remote-unverified-key = La clave del host es desconocida o cambió: { $output }
    .remedy = Ejecuta `ssh { $destination }` en una terminal y verifica la clave allí.
remote-not-installed = Longrun no está instalado en el host, o es demasiado antiguo para recibir ejecuciones.
    .remedy = Instala allí esta versión con `longrun host install NAME`.
    .window-remedy = Instala allí esta versión desde Ajustes → Hosts.
remote-other-version = El host tiene Longrun { $version }, y este equipo tiene { $expected }.
    .remedy = { remote-not-installed.remedy }
    .window-remedy = { remote-not-installed.window-remedy }
remote-other-platform = El host usa { $platform }, así que el binario de Longrun de este equipo no funciona allí.
    .remedy = Compila allí la misma versión de Longrun con `cargo build --release -p longrun` y cópiala a `~/.local/bin/longrun`.
remote-install-failed = No se pudo instalar Longrun en el host: { $output }
    .remedy = Compila allí la misma versión con `cargo build --release -p longrun` y cópiala a `~/.local/bin/longrun`.
remote-connection-lost = Se perdió la conexión SSH.
    .remedy = Revisa la red y que el host esté encendido, y vuelve a intentarlo.
remote-timed-out = El host no respondió a tiempo.
    .remedy = { remote-connection-lost.remedy }
remote-not-delivered = La solicitud no se entregó a { $host }. { $cause }
    .remedy = Inténtalo de nuevo cuando el host esté accesible. Mientras tanto, sus ejecuciones continúan.
remote-not-confirmed = { $host } no confirmó la solicitud, que puede haber tenido efecto o no. { $cause }
    .remedy = Revisa la ejecución cuando el host esté accesible. Si una aprobación sigue pendiente, no se respondió.
remote-invalid-response = { $host } envió una respuesta no válida: { $cause }
    .remedy = Comprueba que el host tiene la misma versión de Longrun que este equipo.
remote-invalid-key = La solicitud tiene una clave de ejecución o un nombre de archivo no válido: «{ $key }».
    .remedy = Instala la misma versión de Longrun en los dos equipos.
remote-reconnecting = { $host } está inaccesible. La ejecución continúa allí, y Longrun sigue intentando reconectarse.

## Hosts

remote-invalid-name = «{ $name }» no es un nombre de host válido.
    .remedy = Usa hasta 40 letras, dígitos, puntos, guiones y guiones bajos. `local` está reservado para este equipo.
remote-unknown-host = No hay ningún host llamado { $name }.
    .remedy = Añádelo con `longrun host add NAME DESTINATION`.
    .window-remedy = Añádelo en Ajustes → Hosts.
remote-host-has-runs = { $name } tiene { $count ->
        [one] una ejecución enviada
       *[other] { $count } ejecuciones enviadas
    } desde este equipo.
    .remedy = Elimina primero esas ejecuciones, lo que guarda su trabajo en una rama.
remote-program-title = Longrun
remote-platform-title = Plataforma
remote-installed = Versión { $version }

## Runs

remote-started-elsewhere = La ejecución empezó en { $host } y no puede cambiar de máquina.
    .remedy = Continúala allí, o crea una ejecución nueva.
remote-in-place = Una ejecución en un host no puede trabajar directamente en tus archivos ni continuar una sesión tuya.
    .remedy = Deja que la ejecución use su propio workspace, o ejecútala en este equipo.
remote-no-pull-request = Una ejecución en un host no puede abrir un pull request.
    .remedy = Recibe su resultado en una rama y haz tú el push de esa rama.
remote-invalid-ignored-path = { $path } no es un archivo ni un directorio dentro del proyecto.
    .remedy = Indica una ruta existente, relativa al directorio del proyecto.
remote-unsupported = Esta acción no está disponible para una ejecución en { $host }.
    .remedy = Conéctate al host por ssh y hazlo allí.
remote-run-is-live = La ejecución ya está en marcha en { $host }.
    .remedy = Detenla primero o espera a que termine.
remote-run-removed = La ejecución ya no existe en { $host }.
    .remedy = Quítala también en este equipo y crea una ejecución nueva.
remote-unsafe-path = El resultado del host tiene un archivo con una ruta insegura: { $path }. No se escribió nada.
    .remedy = Revisa los cambios de la ejecución en el host.
remote-proved-on = La validación final se hizo en el host { $host } y no se repitió en el equipo que aplicó el resultado.
remote-tray-unreachable = { $title } · inaccesible · { $state }

## The window

remote-hosts = Hosts
remote-hosts-hint = Un host es otro equipo que hace tus ejecuciones, por SSH. La ejecución continúa allí mientras este equipo está suspendido.
remote-no-hosts = Aún no hay hosts.
remote-add = Añadir un host
remote-name = Nombre
remote-destination = Destino SSH
remote-destination-hint = Lo que escribirías después de ssh. Se aplican tu configuración de SSH, ssh-agent y los jump hosts.
remote-check = Comprobar
remote-install = Instalar Longrun en { $name }
remote-install-hint = Copia esta versión a ~/.local/bin/longrun en el host. No se copia ninguna credencial.
remote-reachable = Accesible
remote-unreachable = Inaccesible
remote-badge-unreachable = { $name }, inaccesible
remote-last-known = { $name } está inaccesible. Este es el último estado conocido, de { $time }.
remote-never-seen = { $name } está inaccesible.
remote-run-on = Ejecutar en
remote-this-machine = Este equipo
remote-run-on-hint = El proyecto se envía con tu trabajo sin commit. El agente usa la cuenta con sesión iniciada en el host.
remote-ignored-paths = Archivos ignorados que enviar
remote-ignored-paths-hint = Una ruta por línea, relativa al proyecto. No se envía ningún otro archivo ignorado.
remote-lineup-hosts = Iniciar cada ejecución en el primero de estos equipos que esté libre:
