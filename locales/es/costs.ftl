costs-bad-file = No se pueden leer los precios de { $path }: { $cause }
    .remedy = Corrige o borra ese archivo. Asocia cada modelo con sus dólares por millón de tokens, como en {"{"}"mi-modelo": {"{"}"input": 1.25, "output": 10{"}}"}.
costs-negative-rate = El precio de { $model } en { $path } tiene un valor negativo.
    .remedy = Indica dólares por millón de tokens, o 0 para un modelo gratuito.
costs-unpaired-field = El precio de { $model } en { $path } tiene solo uno de los campos `{ $first }` y `{ $second }`.
    .remedy = Indica los dos campos o ninguno.
costs-no-runs = Los costes no se agruparon por ejecución: { $cause }
costs-cap-unpriced = El límite de US$ { $usd } no se puede aplicar, porque el modelo { $model } no tiene precio.
    .remedy = Añade su precio a { $path }, o elige otro modelo con --model, y reanuda la ejecución.
costs-cap-unnamed-model = El límite de US$ { $usd } no se puede aplicar, porque el agente no indica qué modelo usa.
    .remedy = Indica el modelo con --model y reanuda la ejecución.
costs-equivalent = { $usd } (equivalente en la API)
costs-partly-equivalent = { $usd } (de los cuales { $equivalent } son equivalente en la API)
costs-unpriced-tokens = { $tokens } tokens sin precio

## The window

costs-title = Costes
costs-subtitle = Lo que costarían las sesiones de tus agentes a precios de API. Si usas una suscripción, estos importes no se cobran.
costs-chart = Dólares por día
costs-total = Coste a precios de API
costs-api-equivalent = Equivalente en la API
costs-unpriced = Precio desconocido
costs-unpriced-count = Tokens sin precio
costs-at-least = al menos { $usd }
costs-group-by = Agrupar por
costs-day = Día
costs-model = Modelo
costs-run = Ejecución
costs-unknown = Desconocido
costs-none = No hay llamadas al modelo en este período
costs-no-run-sessions = Ninguna sesión de este período pertenece a una ejecución
costs-unpriced-models = Estos modelos no tienen precio, así que su coste no está incluido: { $models }
costs-source = Tabla de precios del { $date }. Para añadir o cambiar un precio, edita { $path }.
