agent-missing = O { $agent } não está instalado: `{ $program }` não foi encontrado.
    .remedy = Instale-o com `npm install -g { $package }` ou escolha outro agente.
agent-broken = O { $agent } não iniciou: { $cause }
    .remedy = Rode `{ $program }` em um terminal para ver o erro e atualize-o se for antigo.
agent-signed-out = O { $agent } não está logado.
    .remedy = Rode `{ $login }` em um terminal.
agent-no-key = O chaveiro não tem uma chave de API para o { $agent }.
    .remedy = Guarde uma com `longrun key set { $name }`.
    .window-remedy = Guarde uma em Configurações, ou desligue o pagamento com chave de API.
agent-provider-key = O provedor "{ $provider }" do Codex precisa da variável de ambiente { $variable }, que não está definida.
    .remedy = Exporte-a no perfil do seu shell e inicie o Longrun de novo.
agent-ungated = O { $agent } não aceitou o hook do Longrun, então comandos arriscados não aguardariam a sua aprovação.
    .remedy = Atualize-o e confira se a política da sua organização permite hooks.
agent-no-sandbox = A sandbox do { $agent } não consegue iniciar: { $cause }
    .remedy = No Linux, instale bubblewrap e socat e permita user namespaces. Para deixar o agente trabalhar com todas as suas permissões, use --no-sandbox.
    .window-remedy = No Linux, instale bubblewrap e socat e permita user namespaces. Para deixar o agente trabalhar com todas as suas permissões, desligue a sandbox nas opções de agente da execução.
agent-windows-no-sandbox = { $agent } não tem sandbox no Windows.
    .remedy = Para que ele trabalhe com todas as suas permissões, execute `longrun settings --unsandboxed-checks true`. Para ter sandbox, use o Longrun no WSL 2.
    .window-remedy = Para que ele trabalhe com todas as suas permissões, permita verificações sem sandbox nas Configurações. Para ter sandbox, use o Longrun no WSL 2.
agent-windows-codex-sandbox = A sandbox elevada do Codex para Windows não está configurada.
    .remedy = Inicie o `codex` uma vez e deixe-o configurar a sandbox como administrador. Para que ele trabalhe com todas as suas permissões, execute `longrun settings --unsandboxed-checks true`.
    .window-remedy = Inicie o Codex uma vez e deixe-o configurar a sandbox como administrador. Para que ele trabalhe com todas as suas permissões, permita verificações sem sandbox nas Configurações.
agent-codex-argument = CODEX_ARGS, no loop.env, tem um argumento que o Longrun não aceita: { $argument }
    .remedy = Escreva-o como `-c chave=valor` ou remova-o.
agent-codex-unsandboxed = CODEX_ARGS, no loop.env, desliga a sandbox, o que exige o seu consentimento explícito.
    .remedy = Remova esse argumento ou aceite-o com --no-sandbox.
    .window-remedy = Remova esse argumento ou desligue a sandbox nas opções de agente da execução.
agent-bad-command = O comando do agente não é bash válido. { $cause }
    .remedy = Teste-o em um terminal e confira as aspas.
agent-command-missing = O comando do agente começa com `{ $program }`, que não foi encontrado ou não é executável.
    .remedy = Instale-o ou informe o caminho relativo ao diretório do projeto.
agent-account-subscription = Sua assinatura: { $who }
agent-account-own-key = A chave de API com que o { $agent } está logado, cobrada por token
agent-account-variable = A chave de API em { $variable }, cobrada por token
agent-account-keyring = A chave de API que você guardou no chaveiro, cobrada por token
agent-account-provider = Sua conta no provedor "{ $provider }"
agent-account-command = O seu comando de agente define qual conta paga. O Longrun não tem como saber
agent-gateway-no-key = { $agent } está configurado para usar o gateway { $host } e não tem uma chave para ele. O Longrun não envia o seu login a um gateway.
    .remedy = Coloque a chave do gateway em { $variable } ou remova a URL base. Para que este gateway receba o seu login, defina LONGRUN_TRUSTED_GATEWAYS={ $host }.
agent-gateway-vendor-key = { $agent } está configurado para usar o gateway { $host }, e a chave do chaveiro não foi emitida por esse gateway.
    .remedy = Execute sem --api-key ou remova a URL base. Para que este gateway receba a chave, defina LONGRUN_TRUSTED_GATEWAYS={ $host }.
    .window-remedy = Desligue o pagamento com chave de API, ou remova a URL base. Para este gateway receber a chave, defina LONGRUN_TRUSTED_GATEWAYS={ $host }.
agent-account-gateway-variable = O gateway { $host }, com a chave em { $variable }
agent-account-gateway-keyring = O gateway { $host }, com a chave que você guardou no chaveiro
agent-account-gateway-own-key = O gateway { $host }, com a chave das configurações de { $agent }
agent-account-trusted-gateway = { $account }, pelo gateway { $host }
