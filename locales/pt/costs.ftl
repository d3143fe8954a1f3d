costs-bad-file = Não foi possível ler os preços em { $path }: { $cause }
    .remedy = Corrija ou apague esse arquivo. Ele associa cada modelo aos seus dólares por milhão de tokens, como em {"{"}"meu-modelo": {"{"}"input": 1.25, "output": 10{"}}"}.
costs-negative-rate = O preço de { $model } em { $path } tem um valor negativo.
    .remedy = Informe dólares por milhão de tokens, ou 0 para um modelo gratuito.
costs-unpaired-field = O preço de { $model } em { $path } tem só um dos campos `{ $first }` e `{ $second }`.
    .remedy = Informe os dois campos ou nenhum.
costs-no-runs = Os custos não foram agrupados por execução: { $cause }
costs-cap-unpriced = O limite de US$ { $usd } não pode ser aplicado, porque o modelo { $model } não tem preço.
    .remedy = Adicione o preço dele a { $path }, ou escolha outro modelo com --model, e retome a execução.
costs-cap-unnamed-model = O limite de US$ { $usd } não pode ser aplicado, porque o agente não informa qual modelo usa.
    .remedy = Indique o modelo com --model e retome a execução.
costs-equivalent = { $usd } (equivalente na API)
costs-partly-equivalent = { $usd } (dos quais { $equivalent } são equivalente na API)
costs-unpriced-tokens = { $tokens } tokens sem preço

## The window

costs-title = Custos
costs-subtitle = Quanto as sessões dos seus agentes custariam a preços de API. Se você usa uma assinatura, estes valores não são cobrados.
costs-chart = Dólares por dia
costs-total = Custo a preços de API
costs-api-equivalent = Equivalente na API
costs-unpriced = Preço desconhecido
costs-unpriced-count = Tokens sem preço
costs-at-least = pelo menos { $usd }
costs-group-by = Agrupar por
costs-day = Dia
costs-model = Modelo
costs-run = Execução
costs-unknown = Desconhecido
costs-none = Nenhuma chamada ao modelo neste período
costs-no-run-sessions = Nenhuma sessão deste período pertence a uma execução
costs-unpriced-models = Estes modelos não têm preço, então o custo deles não está incluído: { $models }
costs-source = Tabela de preços de { $date }. Para adicionar ou mudar um preço, edite { $path }.
