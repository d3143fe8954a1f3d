changes-title = Cambios
changes-review = Revisar los cambios
changes-see = Ver los cambios
changes-none = La ejecución no ha cambiado ningún archivo del proyecto.
changes-files = { $count ->
        [one] { $count } archivo cambiado
       *[other] { $count } archivos cambiados
    }
changes-too-large = Este archivo es demasiado grande para mostrarlo.
changes-comment-hint = Haz clic en el número de una línea para comentarla.
changes-comment-on = Comentar { $path }:{ $line }
changes-comment-on-removed = Comentar la línea eliminada { $path }:{ $line }
changes-comment = Comentario para el agente
changes-add-comment = Añadir comentario
changes-unsent = { $count ->
        [one] { $count } comentario aún no ha llegado al agente
       *[other] { $count } comentarios aún no han llegado al agente
    }
changes-send = Enviar al agente
changes-proved = Estos cambios pasaron la validación final
changes-not-proved = Estos cambios no han pasado la validación final
changes-applied = Estos cambios están aplicados
changes-applied-hint = Puedes deshacerlo mientras no hagas otro commit.
changes-live = Podrás aplicarlos cuando termine la ejecución.
changes-apply = Aplicar a { $branch }
changes-apply-hint = Al aplicar se crea un commit con el código y otro con las notas de la ejecución. Tus cambios sin commit quedan como están.
changes-apply-unproved = Aplicar a { $branch } de todos modos
changes-apply-unproved-hint = La ejecución no ha terminado, así que sus comprobaciones pueden fallar. El mensaje del commit lo dirá.
changes-undo = Deshacer la aplicación
changes-other-branch = La ejecución empezó en { $base }, pero la rama actual es { $branch }.
changes-include = Incluir en el commit mis archivos sin commit
changes-include-hint = Las comprobaciones usaron estos archivos, así que el commit por sí solo puede no pasar: { $paths }
changes-on-done = Cuando la ejecución termine
changes-choice-review = Revisar primero
changes-choice-review-hint = El agente trabaja en una copia. Lees el diff y lo aplicas con un clic.
changes-choice-apply = Aplicar a mi rama
changes-choice-apply-hint = El agente trabaja en una copia. Cuando pasa la validación final, los cambios se convierten en un commit en tu rama.
changes-choice-branch = Ponerlo en una rama nueva
changes-choice-branch-hint = El agente trabaja en una copia. Tú haces el merge de la rama nueva.
changes-choice-in-place = Nada: trabajar en mi checkout
changes-choice-in-place-hint = El agente edita tus archivos directamente, y cada ciclo es un commit en tu rama.
