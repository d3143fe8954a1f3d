expect-status = O comando saiu com código { $code }.
expect-number = Esperado: { $expected }; encontrado: { $found }.
expect-no-number = O Longrun não conseguiu identificar qual número da saída comparar com “{ $expected }”.
expect-could-not-look = O comando informou um erro, então o resultado pode estar incompleto: { $line }
expect-tests-failed = { $failed ->
        [one] Um teste falhou.
       *[other] { $failed } testes falharam.
    }
expect-not-empty = Esperava-se saída vazia, mas há { $lines ->
        [one] uma linha
       *[other] { $lines } linhas
    }.
expect-empty = O comando não imprimiu nada.
expect-missing = A saída não contém “{ $text }”.
expect-present = A saída contém “{ $text }”.
expect-no-tests = Nenhum teste foi executado.
expect-no-summary = O test runner terminou sem informar resultados.
expect-uncounted = O test runner não imprime a contagem de testes, então não é possível verificar “{ $expected }”. Use a opção de saída detalhada, como em `go test -v`.
expect-changed = A saída ou o código de saída difere do que era no início da execução.
