goal-env-value = loop.env da a { $key } el valor «{ $value }», que no se puede leer.
    .remedy = Usa un número entero mayor que 0, o un tamaño como 8G para MEM.
goal-env-quote = En loop.env, el valor de { $key } en la línea { $line } no termina.
    .remedy = Cierra las comillas y mantén el valor por debajo de 64 KB.
goal-env-line = La línea { $line } de loop.env no es una asignación: { $text }
    .remedy = Longrun lee este archivo y nunca lo ejecuta. Escribe CLAVE="valor", con comillas alrededor de un valor que tenga espacios.
