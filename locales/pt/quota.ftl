quota-title = Cotas de uso
quota-hint = Os últimos valores informados por cada agente. O Longrun não consulta o provedor.
quota-none = Ainda não há dados de cota de uso. Um agente logado em uma assinatura informa as cotas enquanto trabalha.
quota-name-hours = { $agent }, { $count ->
        [one] 1 hora
       *[other] { $count } horas
    }
quota-name-days = { $agent }, { $count ->
        [one] 1 dia
       *[other] { $count } dias
    }
quota-name-with-id = { $name } ({ $id })
quota-used = { $percent }% usados
quota-used-until = { $percent }% usados, renova em { $time }
quota-has-reset = renovada em { $time }
quota-reported = Informada { $time }
