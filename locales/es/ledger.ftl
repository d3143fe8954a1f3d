ledger-newer = { $path } fue escrito por un Longrun más nuevo (formato { $found }; este lee hasta el { $known }).
    .remedy = Actualiza Longrun. No se cambió nada.
ledger-unwritable = No se puede escribir el registro: { $cause }.
    .remedy = Comprueba que haya espacio en el disco y vuelve a intentarlo.
ledger-no-run = No existe la ejecución número { $id }.
    .remedy = Puede que se haya eliminado.
