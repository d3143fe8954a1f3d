wizard-no-goal = Não há um objetivo em { $path }.
    .remedy = Informe a pasta de uma execução ou um arquivo de objetivo. `longrun new` cria uma.
