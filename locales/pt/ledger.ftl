ledger-newer = { $path } foi gravado por um Longrun mais novo (formato { $found }; este lê até o { $known }).
    .remedy = Atualize o Longrun. Nada foi alterado.
ledger-unwritable = Não é possível gravar o registro: { $cause }.
    .remedy = Confira se há espaço em disco e tente de novo.
ledger-no-run = Não existe a execução número { $id }.
    .remedy = Ela pode ter sido removida.
