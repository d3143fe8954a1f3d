queue-nothing-pasted = La lista no tiene ninguna tarea abierta nueva.
    .remedy = Escribe una tarea por línea, con sus criterios indentados debajo. Se ignoran los elementos marcados, los párrafos, los bloques de código y las tareas que ya están en la cola.
queue-unsupported-format = Esta lista tiene un formato que Longrun no lee: { $format }.
    .remedy = Usa una lista simple, un tasks.md de Spec Kit, Kiro u OpenSpec, o un prd.json de ralph.
queue-invalid-json = La lista no es un JSON válido, o una historia tiene un campo de tipo incorrecto: { $cause }
    .remedy = Corrige el JSON y vuelve a añadir la lista.
queue-unknown-json = Este JSON no es un prd.json de ralph.
    .remedy = Necesita un array "userStories", con un "title" en cada historia.
queue-dependency-cycle = La tarea "{ $title }" nunca puede empezar, porque sus dependencias forman un ciclo.
    .remedy = Quita de la lista una dependencia del ciclo.
queue-number-overflow = El número de tarea más alto es demasiado grande para añadir otra.
    .remedy = Renombra el archivo de esa tarea con un número menor.
queue-empty-task = El texto de la tarea está vacío.
    .remedy = Ponle un título, o elimina la tarea.
queue-invalid-dependency = La tarea depende de { $number }, que no es el número de otra tarea de esta ejecución.
    .remedy = Usa el número de otra tarea, o quita la dependencia.
queue-task-in-progress = El agente está trabajando en la tarea { $task }.
    .remedy = Detén primero la ejecución, o espera a que la tarea termine.
queue-editor-failed = No se pudo abrir el editor: { $cause }
    .remedy = Define EDITOR, o pasa el nuevo texto de la tarea con --file.
queue-too-many = Una ejecución admite como máximo { $most } tareas.
    .remedy = Reparte la cola en varias ejecuciones.
queue-directory-missing = Falta { $path }, y esta ejecución tiene tareas.
    .remedy = Devuelve el directorio a su sitio. Para descartar todas las tareas, créalo vacío.
queue-no-task = Esta ejecución no tiene la tarea { $task }.
    .remedy = Consulta sus tareas con `longrun task list RUN`.
    .window-remedy = Elige una tarea en la pestaña Tareas de la ejecución.
queue-tampered = Longrun restauró estas tareas, porque el agente no debe borrar una tarea ni cambiar sus criterios: { $tasks }
queue-marked-done = Solo Longrun marca una tarea como terminada, cuando pasan sus comprobaciones. Se revirtió el estado que pusiste en: { $tasks }
queue-taken = Tarea { $task }: { $title }
queue-reviewed = revisado por un modelo
queue-signed-off = confirmado manualmente
queue-closed = La tarea { $task } está terminada.
queue-blocked-once = La tarea { $task } está bloqueada. El agente tiene un intento más y debe probar otro enfoque.
queue-put-aside = La tarea { $task } se bloqueó dos veces, así que Longrun la omite. Sus cambios ({ $count ->
        [one] { $count } archivo
       *[other] { $count } archivos
    }) están guardados en el snapshot { $kept }.
queue-stuck = { $count ->
        [one] { $count } tarea necesita
       *[other] { $count } tareas necesitan
    } tu atención: { $tasks }
    .remedy = Acepta las tareas propuestas, confirma las terminadas y reintenta o elimina las bloqueadas. Después reanuda la ejecución.
queue-unreachable = Estas tareas dependen unas de otras, o de una tarea que no existe: { $tasks }
    .remedy = Corrige sus líneas `depende de` y reanuda.
queue-lineup-going = La secuencia ya está en marcha.
    .remedy = Las ejecuciones que añadas ahora empiezan después de las que ya tiene.
