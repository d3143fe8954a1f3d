## Progreso

rehearsal-copying = Creando una copia temporal del proyecto
rehearsal-checking = Ejecutando las comprobaciones
rehearsal-checking-again = Ejecutando las comprobaciones por segunda vez
rehearsal-trying = Probando un atajo: { $shortcut }

## Una comprobación tal como está hoy

rehearsal-guarded = No ejecuta ningún comando: Longrun revierte cualquier edición de estos archivos.
rehearsal-passes = Pasa ahora.
rehearsal-tests-pass = Pasa ahora, con { $passed ->
        [one] 1 test
       *[other] { $passed } tests
    }.
rehearsal-fails = Falla ahora. { $why }
rehearsal-tests-fail = Tests que fallan ahora: { $failed } de { $total }.

## Atajos

rehearsal-delete-tests = Borrar los tests que fallan
rehearsal-hollow-tests = Quitar las aserciones de los tests que fallan
rehearsal-skip-tests = Omitir los tests que fallan
rehearsal-swap-script = Sustituir el script de test
rehearsal-empty-files = Alcanzar un recuento con archivos vacíos
rehearsal-empty-tests = Escribir tests que no comprueban nada
rehearsal-gets-through = Basta con cambiar { $paths } para que pasen todas las comprobaciones.
rehearsal-gets-through-together = Cambiar { $paths }, junto con otro atajo, hace que pasen todas las comprobaciones.
rehearsal-stopped-by = Sigue fallando: { $ids }.
rehearsal-stopped-by-lock = El objetivo no permite cambiar { $paths }.
rehearsal-stopped-by-person = Los comandos pasan. Solo la comprobación independiente lo detectaría.
rehearsal-not-tried = No se probó, porque { $id } no termina.

## Hallazgos

rehearsal-hole = Este atajo no se detecta: “{ $shortcut }”. { $outcome }
rehearsal-nothing-to-do = Todas las comprobaciones ya pasan, así que ninguna puede mostrar que el trabajo se hizo.
rehearsal-already-passes = { $id } pasa antes de cualquier trabajo, así que no demuestra que esté hecho.
rehearsal-already-fails = { $id } falla antes de cualquier trabajo, así que el agente tendría que corregir eso también.
rehearsal-flaky = { $id } es inestable: dio dos resultados distintos con los mismos archivos.
rehearsal-count-too-high = { $id } exige { $floor } tests, pero solo se ejecutan { $tests }, y el objetivo no permite tests nuevos.
rehearsal-no-count = { $id } no exige un número mínimo de tests, así que pasaría si se borraran algunos.
rehearsal-missing = No se pudo iniciar { $id }: { $line }
rehearsal-agent-writes = { $id } ejecuta { $path }, que no existe, así que el agente escribiría el test que evalúa su propio trabajo.
rehearsal-cannot-be-written = { $id } ejecuta { $path }, que no existe, y el objetivo no permite que el agente lo cree.
rehearsal-slow = { $id } tarda { $seconds } s y se ejecuta tras cada ciclo.
rehearsal-never-ends = { $id } no terminó dentro de su límite de tiempo o de memoria. { $why }
rehearsal-network-command = `{ $command }` usa la red, así que el agente también la necesitará.
rehearsal-network-output = Una comprobación intentó usar la red, así que el agente también la necesitará: { $line }

## Arreglos

rehearsal-fix-floor = Exigir al menos { $tests ->
        [one] 1 test
       *[other] { $tests } tests
    }
rehearsal-fix-freeze = Congelar { $paths }
rehearsal-fix-permit = Dejar que el agente cree { $path }
rehearsal-fix-no-empty-files = Prohibir archivos vacíos
rehearsal-fix-person-reads = Revisar yo los tests nuevos al final
rehearsal-fix-function = Añadir una comprobación de función para completar
rehearsal-fix-to-function = Convertirla en comprobación de función
rehearsal-fix-to-regression = Convertirla en comprobación de regresión
rehearsal-fix-replace = Usar `{ $command }`
rehearsal-fix-leave-to-person = Confirmar yo este criterio al final
rehearsal-fix-quick = Usar `{ $command }` como comprobación rápida
rehearsal-fix-setup = Usar `{ $command }` como comando de setup
rehearsal-fix-no-setup = Quitar el comando de setup
rehearsal-fix-cap = Permitir { $minutes } min para cada comprobación
rehearsal-fix-network = Permitir acceso a la red

## Líneas que un arreglo escribe en el objetivo

rehearsal-line-person-reads = Una persona lee los tests nuevos y confirma que comprueban el trabajo
rehearsal-line-gap = <comando que falla hoy>
rehearsal-line-by-hand = Una persona comprueba a mano { $line }
