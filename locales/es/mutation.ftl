mutation-heading = Tests de mutación
mutation-summary = Los tests detectaron { $detected } de { $tested } pequeños defectos que Longrun insertó a propósito en las líneas modificadas.
mutation-untested = { $count ->
        [one] Quedó 1 defecto sin probar
       *[other] Quedaron { $count } defectos sin probar
    }, porque los tests de mutación alcanzaron su máximo de tiempo o de defectos.
mutation-survivor = { $path }:{ $line }: { $change }
mutation-replaced = Los tests siguen pasando al cambiar `{ $original }` por `{ $mutated }`.
mutation-removed = Los tests siguen pasando al quitar `{ $original }`.
mutation-cycle-offered = La validación final pasó, pero los tests no detectaron { $count ->
        [one] 1 defecto
       *[other] { $count } defectos
    } que Longrun insertó a propósito en las líneas modificadas. El agente tiene un ciclo más para añadir tests.
mutation-prompt = La validación final pasó. Después, Longrun insertó pequeños defectos en una copia de las líneas que cambiaste, y tus tests no detectaron los siguientes. Tienes solo este ciclo para añadir tests que los detecten. No cambies el código de producción ni los tests existentes, e ignora un defecto que no cambie el comportamiento.
mutation-cycle-reverted = El ciclo extra para añadir tests rompió el trabajo ya validado, así que se revirtió. Sus archivos están en el snapshot { $snapshot }.
