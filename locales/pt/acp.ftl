acp-account-model = O provedor "{ $provider }" no OpenCode, com o modelo { $model }
acp-account-github-token = A assinatura do Copilot do token em { $variable }

acp-handshake-failed = O comando do agente não abriu uma sessão do Agent Client Protocol (ACP): { $cause }
    .remedy = Confira se ele inicia o agente em modo ACP. Se o agente grava fora do projeto, libere esse diretório em "Acesso da sandbox", no objetivo.
acp-signed-out = O agente ACP não está logado.
    .remedy = Inicie-o em um terminal e faça login.
acp-model-rejected = { $agent } não aceitou o modelo "{ $model }".
    .remedy = Escolha um dos modelos dele com --model. No OpenCode, a forma é provedor/modelo.
    .window-remedy = Escolha um dos modelos dele nas opções de agente da execução. No OpenCode, o formato é provedor/modelo.
acp-no-keyring = { $agent } não pode usar uma chave do chaveiro do Longrun.
    .remedy = Execute com --api-key=false e dê a chave ao agente como a documentação dele descreve.
    .window-remedy = Desligue o pagamento com chave de API e passe a chave ao agente como a documentação dele descreve.
acp-policy-overridden = A política de sistema { $path } faz o { $agent } ignorar a política do Longrun, então comandos arriscados não aguardariam a sua aprovação.
    .remedy = Escolha outro agente. Ou use --agent-acp, com o qual o Longrun só retém as chamadas de ferramenta para as quais o agente pede permissão.
    .window-remedy = Escolha outro agente. Ou inicie este como agente ACP; nesse caso, o Longrun só retém as chamadas de ferramenta para as quais ele pede permissão.
acp-keeps-log = Um agente ACP personalizado não pode escrever verificações ocultas: ele pode manter um log da sessão, onde o agente da execução conseguiria lê-las.
    .remedy = Escolha um agente integrado para esta etapa, como o Codex ou o Claude Code.

acp-sandboxed = O agente roda na sandbox do Longrun.
acp-unsandboxed = O agente roda sem sandbox.
acp-limit-gates = { $agent }: o Longrun só retém uma chamada arriscada para a sua aprovação se o agente pedir permissão para ela.
acp-limit-network = { $agent }: os comandos dele podem usar a rede e alterar as configurações dele, porque rodam na mesma sandbox que o agente.
acp-limit-usage = { $agent }: ele pode informar o uso de tokens com atraso ou não informar, então um limite de tokens ou de custo pode agir tarde ou nunca.
acp-limit-notes = { $agent }: suas notas e respostas tardias chegam a ele no ciclo seguinte.
acp-limit-compaction = { $agent }: o Longrun não consegue fazê-lo compactar o contexto.
acp-limit-quota = { $agent }: ele não informa a cota de uso, então o Longrun não consegue reservar parte dela nem detectar uso extra pago.
acp-limit-own-rules = { $agent }: as regras de aprovação do Longrun substituem as suas regras de permissão e bloqueio, e os subagentes ficam desativados.
acp-limit-port = { $agent }: ele escuta em uma porta de loopback, que o Longrun protege com uma senha aleatória.

acp-agent = Agente ACP
acp-command-hint = O comando que inicia o agente no modo Agent Client Protocol, como: qwen --acp
acp-limitations = Limitações deste agente
acp-gates-partial = O Longrun só retém uma chamada arriscada para a sua aprovação se o agente pedir permissão para ela.
