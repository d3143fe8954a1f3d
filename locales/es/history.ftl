history-no-cycle = Esta ejecución no tiene el ciclo { $cycle }.
    .remedy = Elige un ciclo entre 0 (el inicio de la ejecución) y { $last }.
history-live = «{ $run }» sigue en marcha.
    .remedy = Detenla primero.
history-rewound = La ejecución volvió al ciclo { $cycle }.
history-rewind-unfinished = Los archivos están volviendo a un ciclo anterior. Si se interrumpió, reanuda la ejecución o repite la operación para terminarla.
history-rewind-undone = Se deshizo el retroceso, y los archivos están como antes.
history-nothing-to-undo = Esta ejecución no tiene ningún retroceso que deshacer.
    .remedy = Elige un ciclo al que volver.
history-forked = Fork del ciclo { $cycle } de «{ $run }».
history-worktree-made = Trabajando en la rama { $branch }, en { $path }.
history-setting-up = Preparando el workspace: { $command }
history-setup-failed = El comando de preparación falló en el workspace: { $command }
    { $output }
    .remedy = Corrige ese comando en goal.md e inicia la ejecución de nuevo.
history-on-branch = El trabajo está en la rama { $branch }. Para hacer el merge, ejecuta `git merge { $branch }`.
history-leftover-branch = Los cambios de la ejecución que estaban sin commit se guardaron en la rama { $branch }.
history-leftover-folder = Los archivos ignorados por git y los repositorios anidados que creó la ejecución se guardaron en { $path }.
history-unknown-run = Longrun no tiene registro de una ejecución en { $path }.
    .remedy = Indica el directorio de una ejecución ya abierta o iniciada.
history-other-branch = Esta ejecución trabajó en la rama { $branch }, que no es la actual. No se cambió nada.
    .remedy = Cambia a { $branch } y vuelve a intentarlo, o crea un fork de la ejecución.
history-other-commit = La rama actual no tiene el último commit de esta ejecución, { $commit }. No se cambió nada.
    .remedy = Cambia a la rama en la que trabajó la ejecución y vuelve a intentarlo, o crea un fork de la ejecución.
history-operation-in-progress = Hay un merge, rebase o bisect en curso en el proyecto. No se cambió nada.
    .remedy = Termínalo o cancélalo y vuelve a intentarlo.
history-kept-explain = Estos archivos se quedan como están, porque las mismas líneas se editaron después, o porque la versión antigua de un archivo grande ya no está guardada.
history-kept-title = Archivos que no se pueden restaurar
history-reopened-tasks = Estas tareas se reabrirán, porque su trabajo se revierte: { $tasks }
history-undo = Deshacer el retroceso
history-undo-title = ¿Volver a los archivos como estaban antes de retroceder?
history-undo-explain = { $count ->
        [one] Cambia { $count } archivo
       *[other] Cambian { $count } archivos
    }. Tus cambios se conservan, y después aún puedes ir a cualquier ciclo.
history-unknown-snapshot = Esta ejecución no tiene el snapshot { $name }.
    .remedy = Ejecuta `longrun snapshot RUN` para listar sus snapshots.
    .window-remedy = Elige otro snapshot.
history-not-in-snapshot = El snapshot { $name } no tiene el archivo { $path }.
    .remedy = Indica una ruta relativa al proyecto. Omítela para listar los archivos del snapshot.
history-edited-since-revert = No se restauró nada, porque las mismas líneas de { $path } cambiaron después de revertir la edición.
    .remedy = Copia las líneas que quieras de `longrun snapshot "{ $run }" { $snapshot } "{ $path }"`.
    .window-remedy = Copia las líneas que quieras del cambio revertido, en la pestaña Validación final de la ejecución.
history-restored-unproved = Restaurado: { $paths }. Reanuda la ejecución para repetir la validación final con este cambio.
history-unsaved-work = «{ $run }» tiene la única copia de algunos archivos, y no se pueden guardar porque su proyecto ya no está en { $project }. No se eliminó nada.
    .remedy = Si el proyecto se movió, elimina la ejecución por su nueva ruta. Para borrar esos archivos definitivamente, añade `--force`.
    .window-remedy = Si el proyecto se movió, localízalo primero. «Eliminar de todos modos» borra esos archivos definitivamente.
history-remove-anyway = Eliminar de todos modos
history-not-saved = El trabajo de la ejecución no se guardó: { $cause }
history-files-saved = Solo esta ejecución tenía estas versiones de { $paths }. Se guardaron en { $directory }.
history-demo-deleted = También se borró el proyecto de práctica { $path }.
history-remove-demo-explain = El proyecto de práctica en { $path } se borra definitivamente, con todos sus archivos, y también el historial, los snapshots y los registros de la ejecución.
history-fork-label = { $index ->
        [1] fork del ciclo { $cycle }
       *[other] fork { $index } del ciclo { $cycle }
    }
history-open-parent = Abrir la ejecución original
history-fork-pruned = Las versiones de { $paths } de ese ciclo ya no están guardadas, así que el fork tiene versiones más nuevas.
history-fork-incomplete = Este fork se interrumpió antes de copiar sus archivos.
    .remedy = Elimínalo con `longrun remove { $path }` y vuelve a crear el fork.
    .window-remedy = Elimina esta ejecución y vuelve a crear el fork.
history-moved = El proyecto se movió de { $from } a { $to }.
history-project-missing = Proyecto no encontrado
history-project-missing-title = El proyecto ya no está en { $path }.
history-project-missing-hint = Si lo moviste o lo renombraste, elige su nueva ubicación. La ejecución conserva su historial, sus archivos congelados y sus comprobaciones ocultas.
history-locate = Localizar el proyecto
history-locate-submit = Usar este directorio
history-locate-folder = Directorio del proyecto
history-other-project = { $path } no es el proyecto en el que empezó «{ $run }».
    .remedy = Elige el directorio al que se movió el proyecto.
