template-bad-slug = “{ $slug }” não é um nome válido para uma execução.
    .remedy = Use até { $limit } letras, dígitos e hifens, como csv-import.
template-run-exists = { $path } já existe.
    .remedy = Abra essa execução ou escolha outro nome.
template-no-project = { $path } não é um diretório.
    .remedy = Informe o diretório do projeto em que o agente vai trabalhar.
