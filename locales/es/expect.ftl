expect-status = El comando terminó con código { $code }.
expect-number = Se esperaba { $expected }; se encontró { $found }.
expect-no-number = Longrun no pudo identificar qué número de la salida comparar con «{ $expected }».
expect-could-not-look = El comando informó de un error, así que su resultado puede estar incompleto: { $line }
expect-tests-failed = { $failed ->
        [one] Falló un test.
       *[other] Fallaron { $failed } tests.
    }
expect-not-empty = Se esperaba una salida vacía, pero hay { $lines ->
        [one] una línea
       *[other] { $lines } líneas
    }.
expect-empty = El comando no imprimió nada.
expect-missing = La salida no contiene «{ $text }».
expect-present = La salida contiene «{ $text }».
expect-no-tests = No se ejecutó ningún test.
expect-no-summary = El test runner terminó sin informar de ningún resultado.
expect-uncounted = El test runner no imprime el número de tests, así que no se puede comprobar «{ $expected }». Usa su opción de salida detallada, como en `go test -v`.
expect-changed = La salida o el código de salida difiere del que había al inicio de la ejecución.
