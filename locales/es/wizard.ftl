wizard-no-goal = No hay ningún objetivo en { $path }.
    .remedy = Indica la carpeta de una ejecución o un archivo de objetivo. `longrun new` crea una.
