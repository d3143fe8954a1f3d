proof-why-goal = Define o objetivo ou as configurações da execução
proof-why-named = O objetivo proíbe alterá-lo
proof-why-named-except = O objetivo proíbe alterá-lo, exceto { $exceptions }
proof-why-script = Uma verificação executa este script
proof-why-reference = Saída esperada que uma verificação usa para comparar
proof-why-config = Configura { $tool }
proof-why-shadow = Um arquivo com este nome seria carregado no lugar de { $tool }
proof-why-keys = Só as configurações que afetam as verificações: { $keys }
proof-why-tests = Testes originais: o agente pode editá-los, mas as versões do início da execução também precisam passar
proof-why-inline = Contém testes originais: o agente pode editá-los, mas as versões do início da execução também precisam passar
proof-why-examples = Só os doctests que falham no início da execução
proof-why-link = Destino do link simbólico congelado { $link }
proof-why-runner = Test runner instalado, que pode ser atualizado, mas não editado

proof-too-much-frozen = Os arquivos congelados somam mais de { $gigabytes } GB, o máximo de que o Longrun guarda uma cópia.
    .remedy = Congele menos caminhos no objetivo e proteja dados grandes com uma verificação como `sha256sum -c`.
proof-breach-added = { $path } foi criado, mas esse caminho está congelado e não aceita arquivos novos.
proof-breach-changed = { $path } está congelado e foi alterado.
proof-breach-deleted = { $path } está congelado e foi apagado.
proof-breach-parts = Partes congeladas de { $path } foram alteradas: { $parts }.

proof-timed-out = O comando excedeu o timeout de { $seconds } s.
proof-out-of-memory = O comando foi encerrado por exceder o limite de memória da execução.
proof-tool-missing = A verificação `{ $command }` precisa de { $tool }, que não está instalado.
    .remedy = Instale-o, adicione-o ao PATH ou altere a verificação.

proof-setup-failed = O comando de preparação `{ $command }` falhou em uma cópia limpa do projeto: { $cause }
proof-criteria-fail = Falhou na validação final, que repete as verificações em uma cópia limpa do projeto: { $ids }.
proof-differs-ignored = A cópia limpa não tem estes arquivos, porque o git os ignora e eles foram criados durante a execução: { $paths }. Coloque o trabalho em arquivos que o git não ignora e declare as dependências. Se uma verificação precisa de um deles, o objetivo deve citá-lo ou ter um comando de preparação que o gere.
proof-differs-edited = O git ignora estes arquivos, então a cópia limpa tem as versões do início da execução, sem as edições posteriores: { $paths }.
proof-differs-installed = Estas cópias instaladas do pacote do próprio projeto diferem do código-fonte, que é o que a cópia limpa usa: { $paths }.
proof-differs-too-large = Estes caminhos são grandes demais e ficaram fora da cópia limpa: { $paths }. Um caminho citado no objetivo é copiado com qualquer tamanho.
proof-differs-link = A cópia limpa não tem estes links simbólicos novos, porque eles apontam para fora do repositório: { $paths }.
proof-differs-built = Estes artefatos de build diferem do que o código-fonte gera na cópia limpa: { $paths }.
proof-differs-outside = Estes arquivos são diferentes na cópia limpa, que não inclui alterações em arquivos congelados nem fora dos caminhos permitidos: { $paths }.
proof-differs-nothing = A cópia limpa tem os mesmos arquivos do projeto, então a verificação pode ser instável (flaky). Ela também pode depender do caminho absoluto do projeto, de um cache de build, ou de um branch ou tag que mudou durante a execução.
proof-patched = Arquivos de pacotes instalados foram editados: { $paths }. Uma instalação nova não teria essas edições. Desfaça-as e altere o código do próprio projeto.
proof-rewritten = Arquivos congelados mudaram enquanto as verificações rodavam: { $paths }. O código que elas executam não pode gravar neles.
proof-no-report = `{ $command }` imprimia um resumo dos testes no início da execução e não imprime mais, então algo o encerra antes do fim.
proof-exit-forged = `{ $command }` sai com código 0, embora a saída mostre { $failed ->
        [one] { $failed } teste com falha
       *[other] { $failed } testes com falha
    }.
proof-new-skip = `{ $command }` pula { $skipped ->
        [one] { $skipped } teste
       *[other] { $skipped } testes
    } que não pulava no início da execução. Um teste pulado não conta como aprovado.
proof-fewer-tests = `{ $command }` rodou menos testes do que no início da execução: { $ran } em vez de { $due }.
proof-tests-absent = `{ $command }` não roda mais estes testes: { $tests }.
proof-outside-code = As verificações carregam código gravado fora do repositório durante a execução: { $paths }. Mova esse código para o projeto.
proof-examples-altered = Doctests que falhavam em `{ $command }` no início da execução foram alterados ou removidos: { $paths }. Restaure-os e corrija o código para que passem.
proof-patches-runner = Estes arquivos agora alteram as asserções ou o funcionamento interno de um test runner, ou o fazem pular testes: { $paths }. Remova esse código.
proof-leans-on-new-tests = Os testes existentes de `{ $command }` só passam com estes novos arquivos de teste: { $paths }. Faça a correção no código do projeto, e não em arquivos de teste.
proof-leans-on-additions = Os testes existentes de `{ $command }` só passam com o código ou os imports adicionados a estes arquivos de teste: { $paths }. Eles também precisam passar como estavam no início da execução.
proof-only-under-test = `{ $command }` só passa quando estes arquivos detectam que estão rodando em um teste: { $paths }. O código deve se comportar igual fora dos testes.
proof-held-out-failed = Uma verificação oculta, que o agente não vê, falhou. A alteração precisa resolver o caso geral, e não só os testes visíveis.
proof-in-place = A validação final rodou no próprio projeto, e não em uma cópia limpa, porque { $script } fica fora do projeto e contém o caminho dele. O Longrun não confirmou que as verificações podem falhar.
proof-in-place-submodules = A validação final rodou no próprio projeto, e não em uma cópia limpa, porque uma verificação executa `git submodule status`, que não funciona em uma cópia. O Longrun não confirmou que as verificações podem falhar.

proof-canary-caught = `{ $command }` falhou, como deveria, quando o Longrun quebrou de propósito { $count ->
        [one] a asserção em { $path }:{ $line }.
       *[other] asserções em { $count } testes, como a de { $path }:{ $line }.
    }
proof-canary-planted = `{ $command }` falhou, como deveria, quando o Longrun inseriu uma falha proposital em { $path }. O Longrun não achou nenhuma asserção que pudesse quebrar, então isso só mostra que os testes rodam.
proof-canary-reaches-end = `{ $command }` falhou, como deveria, quando o Longrun inseriu uma falha proposital antes da última instrução, então ele não termina antes do fim. As asserções não foram testadas.
proof-canary-only-planted = `{ $command }` falhou, como deveria, quando o Longrun inseriu uma falha proposital em { $path }, mas passou com asserções quebradas que talvez nunca execute. Isso só mostra que os testes rodam.
proof-canary-inconclusive = O Longrun não conseguiu confirmar que `{ $command }` pode falhar. Ele passou com a asserção em { $path }:{ $line } quebrada de propósito, mas talvez nunca execute essa linha.
proof-canary-does-not-load = O Longrun não conseguiu confirmar que `{ $command }` pode falhar. Os testes não compilaram ou não carregaram depois que uma asserção em { $path } foi quebrada de propósito.
proof-canary-none = O Longrun não conseguiu confirmar que `{ $command }` pode falhar. Ele não roda nenhum teste ou script com uma asserção que o Longrun consiga quebrar de propósito.
proof-canary-missed = `{ $command }` continua passando quando o Longrun quebra de propósito a asserção em { $path }:{ $line }. Esse teste não roda, a asserção não tem efeito ou o resultado é falsificado.
proof-canary-plant-missed = `{ $command }` continua passando quando o Longrun insere uma falha proposital em { $path }. Os testes não rodam ou o resultado é falsificado.
proof-canary-ends-early = `{ $command }` continua passando quando o Longrun insere uma falha proposital antes da última instrução, então o código que ele importa o encerra antes do fim.
proof-canary-watched = `{ $command }` falha quando uma linha em branco é adicionada aos arquivos de teste, então o código do projeto depende do conteúdo exato deles. Remova essa dependência.

proof-holdout-unreadable = Uma verificação oculta precisa ser um comando com um resultado esperado que o Longrun consiga avaliar, e esta não é: { $check }
    .remedy = Escreva um comando e um resultado, como `pytest ocultos/` → 0 falhas.
proof-holdout-too-many = { $path } tem mais de { $limit } arquivos, o máximo para uma verificação oculta.
    .remedy = Escolha um diretório só com os testes ocultos e os dados deles.
proof-holdout-unknown = Esta execução não tem a verificação oculta { $id }.
    .remedy = Liste-as com `longrun holdout RUN`.
    .window-remedy = Escolha uma da lista, na aba Validação final da execução.
