goal-env-value = O loop.env dá a { $key } o valor “{ $value }”, que não pode ser lido.
    .remedy = Use um número inteiro maior que 0, ou um tamanho como 8G para MEM.
goal-env-quote = No loop.env, o valor de { $key } na linha { $line } não termina.
    .remedy = Feche as aspas e mantenha o valor abaixo de 64 KB.
goal-env-line = A linha { $line } do loop.env não é uma atribuição: { $text }
    .remedy = O Longrun lê este arquivo e nunca o executa. Escreva CHAVE="valor", com aspas em volta de um valor que tenha espaços.
