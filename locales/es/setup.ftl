setup-title = Hooks de los agentes
setup-heading = Hooks para tus propias sesiones
setup-hint = Cuando trabajas en una ejecución desde la terminal de Codex o de Claude Code, estos hooks recuerdan al agente que guarde sus notas a medida que se llena el contexto y que las relea tras una compactación. No hacen nada en un proyecto sin ejecuciones pendientes.
setup-installed = Configurado
setup-absent = Sin configurar
setup-searches = Busca en sesiones anteriores
setup-mcp = Permitir que los agentes busquen en sesiones anteriores
setup-mcp-hint = Registra Longrun como servidor MCP. Un agente solo ve las sesiones del proyecto en el que trabaja.
setup-review = Revisar el cambio…
setup-review-undo = Quitar de los agentes…
setup-change = Qué va a cambiar
setup-change-hint = Todo lo demás en estos archivos queda como está.
setup-apply = Hacer este cambio
setup-undo-title = Quitar Longrun de los ajustes de los agentes
setup-undo-hint = Los hooks, las reglas y los comandos de Longrun se quitan de estos archivos. Tus propios ajustes se conservan.
setup-undo-apply = Quitar
setup-removes = Quita: { $parts }
setup-manual = Archivos de solo lectura: haz tú estos cambios
setup-nothing = No hay nada que cambiar.
setup-changed = { $count ->
    [one] Se cambió un archivo.
   *[other] Se cambiaron { $count } archivos.
}
setup-part-hooks = hooks que llaman a Longrun
setup-part-retention = logs de sesión conservados al menos { $days } días
setup-part-rules = reglas para ejecuciones largas
setup-part-command = un comando de barra que pasa el trabajo a una sesión nueva
setup-part-mcp = el servidor MCP de Longrun
setup-note-trust = Codex solo ejecuta hooks nuevos cuando confías en ellos: abre Codex, escribe /hooks y aprueba los de Longrun.
setup-note-own-command = { $path } es un comando tuyo, así que no se modifica.
setup-note-retention-kept = cleanupPeriodDays no baja a { $days }, porque Claude Code borraría { $count } { $count ->
        [one] log de sesión más antiguo
       *[other] logs de sesión más antiguos
    }. Archiva las sesiones antiguas antes de reducirlo.
setup-note-retention-lowered = Claude Code volverá a borrar sus logs tras { $days } días. Ninguno tiene esa antigüedad ahora.
setup-note-hooks-disabled = { $path } desactiva todos los hooks, así que los de Longrun no se ejecutarán hasta que los actives ahí.
setup-note-read-only = { $path } es de solo lectura, así que no se modifica. Haz el cambio indicado donde gestiones ese archivo.
setup-unreadable = No se puede leer { $path }: { $cause }.
    .remedy = Corrige ese archivo y vuelve a intentarlo. No se cambió nada.
setup-write-failed = No se cambió nada, porque un archivo no se pudo escribir. { $cause }
    .remedy = Revisa los permisos del directorio de ese archivo y el espacio libre en disco, y vuelve a intentarlo.
