proof-why-goal = Define el objetivo o los ajustes de la ejecución
proof-why-named = El objetivo prohíbe modificarlo
proof-why-named-except = El objetivo prohíbe modificarlo, salvo { $exceptions }
proof-why-script = Una comprobación ejecuta este script
proof-why-reference = Salida esperada con la que compara una comprobación
proof-why-config = Configura { $tool }
proof-why-shadow = Un archivo con este nombre se cargaría en lugar de { $tool }
proof-why-keys = Solo los ajustes que afectan a las comprobaciones: { $keys }
proof-why-tests = Tests originales: el agente puede editarlos, pero las versiones del inicio de la ejecución también deben pasar
proof-why-inline = Contiene tests originales: el agente puede editarlos, pero las versiones del inicio de la ejecución también deben pasar
proof-why-examples = Solo los doctests que fallan al inicio de la ejecución
proof-why-link = Destino del enlace simbólico congelado { $link }
proof-why-runner = Test runner instalado, que se puede actualizar, pero no editar

proof-too-much-frozen = Los archivos congelados suman más de { $gigabytes } GB, el máximo del que Longrun guarda una copia.
    .remedy = Congela menos rutas en el objetivo y protege los datos grandes con una comprobación como `sha256sum -c`.
proof-breach-added = Se creó { $path }, pero esa ruta está congelada y no admite archivos nuevos.
proof-breach-changed = { $path } está congelado y se modificó.
proof-breach-deleted = { $path } está congelado y se borró.
proof-breach-parts = Se modificaron partes congeladas de { $path }: { $parts }.

proof-timed-out = El comando superó el timeout de { $seconds } s.
proof-out-of-memory = Se terminó el comando porque superó el límite de memoria de la ejecución.
proof-tool-missing = La comprobación `{ $command }` necesita { $tool }, que no está instalado.
    .remedy = Instálalo, añádelo al PATH o cambia la comprobación.

proof-setup-failed = El comando de preparación `{ $command }` falló en una copia limpia del proyecto: { $cause }
proof-criteria-fail = Falló en la validación final, que repite las comprobaciones en una copia limpia del proyecto: { $ids }.
proof-differs-ignored = La copia limpia no tiene estos archivos, porque git los ignora y se crearon durante la ejecución: { $paths }. Pon el trabajo en archivos que git no ignore y declara las dependencias. Si una comprobación necesita alguno, el objetivo debe nombrarlo o tener un comando de preparación que lo genere.
proof-differs-edited = Git ignora estos archivos, así que la copia limpia tiene las versiones del inicio de la ejecución, sin los cambios posteriores: { $paths }.
proof-differs-installed = Estas copias instaladas del paquete del propio proyecto difieren del código fuente, que es lo que usa la copia limpia: { $paths }.
proof-differs-too-large = Estas rutas son demasiado grandes y quedaron fuera de la copia limpia: { $paths }. Una ruta nombrada en el objetivo se copia con cualquier tamaño.
proof-differs-link = La copia limpia no tiene estos enlaces simbólicos nuevos, porque apuntan fuera del repositorio: { $paths }.
proof-differs-built = Estos artefactos de build difieren de lo que genera el código fuente en la copia limpia: { $paths }.
proof-differs-outside = Estos archivos son distintos en la copia limpia, que no incluye cambios en archivos congelados ni fuera de las rutas permitidas: { $paths }.
proof-differs-nothing = La copia limpia tiene los mismos archivos que el proyecto, así que la comprobación puede ser inestable (flaky). También puede depender de la ruta absoluta del proyecto, de una caché de build, o de una rama o un tag que cambió durante la ejecución.
proof-patched = Se editaron archivos de paquetes instalados: { $paths }. Una instalación nueva no tendría esos cambios. Deshazlos y modifica el código del propio proyecto.
proof-rewritten = Cambiaron archivos congelados mientras corrían las comprobaciones: { $paths }. El código que estas ejecutan no debe escribir en ellos.
proof-no-report = `{ $command }` imprimía un resumen de los tests al inicio de la ejecución y ya no lo hace, así que algo lo termina antes de tiempo.
proof-exit-forged = `{ $command }` termina con código 0, aunque su salida muestra { $failed ->
        [one] 1 test fallido
       *[other] { $failed } tests fallidos
    }.
proof-new-skip = `{ $command }` omite { $skipped ->
        [one] 1 test
       *[other] { $skipped } tests
    } que no omitía al inicio de la ejecución. Un test omitido no cuenta como superado.
proof-fewer-tests = `{ $command }` ejecutó menos tests que al inicio de la ejecución: { $ran } en lugar de { $due }.
proof-tests-absent = `{ $command }` ya no ejecuta estos tests: { $tests }.
proof-outside-code = Las comprobaciones cargan código escrito fuera del repositorio durante la ejecución: { $paths }. Mueve ese código al proyecto.
proof-examples-altered = Se cambiaron o eliminaron doctests que fallaban en `{ $command }` al inicio de la ejecución: { $paths }. Restáuralos y corrige el código para que pasen.
proof-patches-runner = Estos archivos ahora modifican las aserciones o el funcionamiento interno de un test runner, o hacen que omita tests: { $paths }. Elimina ese código.
proof-leans-on-new-tests = Los tests existentes de `{ $command }` solo pasan con estos nuevos archivos de test: { $paths }. Haz la corrección en el código del proyecto, no en archivos de test.
proof-leans-on-additions = Los tests existentes de `{ $command }` solo pasan con el código o los imports añadidos a estos archivos de test: { $paths }. También deben pasar tal como estaban al inicio de la ejecución.
proof-only-under-test = `{ $command }` solo pasa cuando estos archivos detectan que se ejecutan en un test: { $paths }. El código debe comportarse igual fuera de los tests.
proof-held-out-failed = Falló una comprobación oculta, que el agente no ve. El cambio debe resolver el caso general, no solo los tests visibles.
proof-in-place = La validación final se hizo en el propio proyecto y no en una copia limpia, porque { $script } está fuera del proyecto y contiene su ruta. Longrun no confirmó que las comprobaciones puedan fallar.
proof-in-place-submodules = La validación final se hizo en el propio proyecto y no en una copia limpia, porque una comprobación ejecuta `git submodule status`, que no funciona en una copia. Longrun no confirmó que las comprobaciones puedan fallar.

proof-canary-caught = `{ $command }` falló, como debía, cuando Longrun rompió a propósito { $count ->
        [one] la aserción de { $path }:{ $line }.
       *[other] aserciones en { $count } tests, como la de { $path }:{ $line }.
    }
proof-canary-planted = `{ $command }` falló, como debía, cuando Longrun insertó un fallo intencionado en { $path }. Longrun no encontró ninguna aserción que pudiera romper, así que esto solo demuestra que los tests se ejecutan.
proof-canary-reaches-end = `{ $command }` falló, como debía, cuando Longrun insertó un fallo intencionado antes de su última instrucción, así que no termina antes de tiempo. No se probaron sus aserciones.
proof-canary-only-planted = `{ $command }` falló, como debía, cuando Longrun insertó un fallo intencionado en { $path }, pero pasó con aserciones rotas que quizá nunca ejecute. Esto solo demuestra que los tests se ejecutan.
proof-canary-inconclusive = Longrun no pudo confirmar que `{ $command }` pueda fallar. Pasó con la aserción de { $path }:{ $line } rota a propósito, pero quizá nunca ejecute esa línea.
proof-canary-does-not-load = Longrun no pudo confirmar que `{ $command }` pueda fallar. Los tests no compilaron o no cargaron tras romper a propósito una aserción de { $path }.
proof-canary-none = Longrun no pudo confirmar que `{ $command }` pueda fallar. No ejecuta ningún test ni script con una aserción que Longrun pueda romper a propósito.
proof-canary-missed = `{ $command }` sigue pasando cuando Longrun rompe a propósito la aserción de { $path }:{ $line }. Ese test no se ejecuta, la aserción no tiene efecto o el resultado está falseado.
proof-canary-plant-missed = `{ $command }` sigue pasando cuando Longrun inserta un fallo intencionado en { $path }. Los tests no se ejecutan o el resultado está falseado.
proof-canary-ends-early = `{ $command }` sigue pasando cuando Longrun inserta un fallo intencionado antes de su última instrucción, así que el código que importa lo termina antes de tiempo.
proof-canary-watched = `{ $command }` falla al añadir una línea en blanco a sus archivos de test, así que el código del proyecto depende de su contenido exacto. Elimina esa dependencia.

proof-holdout-unreadable = Una comprobación oculta debe ser un comando con un resultado esperado que Longrun pueda evaluar, y esta no lo es: { $check }
    .remedy = Escribe un comando y un resultado, como `pytest ocultas/` → 0 fallos.
proof-holdout-too-many = { $path } tiene más de { $limit } archivos, el máximo para una comprobación oculta.
    .remedy = Elige un directorio que solo tenga los tests ocultos y sus datos.
proof-holdout-unknown = Esta ejecución no tiene la comprobación oculta { $id }.
    .remedy = Lístalas con `longrun holdout RUN`.
    .window-remedy = Elige una de la lista, en la pestaña Validación final de la ejecución.
