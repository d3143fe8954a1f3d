template-bad-slug = “{ $slug }” no es un nombre válido para una ejecución.
    .remedy = Usa hasta { $limit } letras, dígitos y guiones, como csv-import.
template-run-exists = { $path } ya existe.
    .remedy = Abre esa ejecución o elige otro nombre.
template-no-project = { $path } no es un directorio.
    .remedy = Indica el directorio del proyecto en el que trabajará el agente.
