quota-title = Cuotas de uso
quota-hint = Los últimos valores que comunicó cada agente. Longrun no consulta al proveedor.
quota-none = Aún no hay datos de cuota de uso. Un agente con una suscripción informa de sus cuotas mientras trabaja.
quota-name-hours = { $agent }, { $count ->
        [one] 1 hora
       *[other] { $count } horas
    }
quota-name-days = { $agent }, { $count ->
        [one] 1 día
       *[other] { $count } días
    }
quota-name-with-id = { $name } ({ $id })
quota-used = { $percent }% usado
quota-used-until = { $percent }% usado, se renueva el { $time }
quota-has-reset = se renovó el { $time }
quota-reported = Informada { $time }
