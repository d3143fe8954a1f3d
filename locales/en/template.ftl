template-bad-slug = “{ $slug }” is not a valid name for a run.
    .remedy = Use up to { $limit } letters, digits and hyphens, such as csv-import.
template-run-exists = { $path } already exists.
    .remedy = Open that run, or choose another name.
template-no-project = { $path } is not a directory.
    .remedy = Give the directory of the project that the agent will work on.
