board-title = Tareas
board-rule = Una tarea solo se completa cuando Longrun ejecuta sus criterios y se cumplen.
board-needs-you = Requiere tu atención
board-open = Por hacer
board-doing = En curso
board-done = Completadas
board-empty = Esta ejecución es un solo objetivo, sin tareas
board-empty-hint = Añade tareas para convertirla en una cola. El agente hace una tarea cada vez, y cada una debe cumplir sus propios criterios.
board-add = Añadir tareas
board-add-submit = { $count ->
        [one] Añadir { $count } tarea
       *[other] Añadir { $count } tareas
    }
board-list = Una lista de tareas
board-list-hint = Una lista simple con los criterios indentados bajo cada tarea, un tasks.md de Spec Kit, Kiro u OpenSpec, o un prd.json de ralph.
board-file = Archivo
board-choose-file = Elegir un archivo…
board-paste-instead = Pegar una lista
board-no-check = sin comando: la confirmas tú
board-skipped-dependencies = Dependencias de tareas desconocidas, omitidas: { $count }
board-skipped-done = Omitidas, ya hechas: { $count }
board-skipped-duplicates = Omitidas, ya en la cola: { $count }
board-skipped-groups = Omitidas, sustituidas por sus subtareas: { $count }
board-skipped-lines = Líneas no leídas como tareas: { $count }
board-edit = Editar
board-edit-hint = Cada casilla es un criterio. Cambiar los criterios de una tarea hecha la reabre.
board-delete = Eliminar
board-delete-submit = Eliminar la tarea
board-delete-hint = Esto elimina la tarea y su archivo. El código que escribió el agente se conserva, y las demás tareas dejan de depender de ella.
board-example = Exportar la tabla como CSV
board-evidence = Evidencia
board-after = Después de { $tasks }
board-by-agent = creada por el agente
board-sign-off = espera tu confirmación
board-blocked = bloqueada
board-earlier = Subir { $name }
board-later = Bajar { $name }
board-needs-you-count = { $count ->
        [one] { $count } tarea requiere tu atención.
       *[other] { $count } tareas requieren tu atención.
    }
board-see = Ver el tablero
board-line-up = Secuencia
board-line-up-hint = Estas ejecuciones empiezan una tras otra. Si una necesita tu decisión, se detiene y empieza la siguiente.
board-line-up-start = Iniciar la secuencia
board-line-up-going = En curso
board-line-up-add = Añadir a la secuencia
board-line-up-remove = Quitar { $name } de la secuencia
board-lined-up = Añadida a la secuencia de ejecuciones, que está en la pantalla Ejecuciones.
