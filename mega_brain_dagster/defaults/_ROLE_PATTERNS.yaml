version: 1
roles:
  MANAGER: {generic: true, title_pt: Gerente}
  HEAD: {generic: true}
  VP: {generic: true, acronyms: [VP], aliases: [vice president]}
  CEO: {acronyms: [CEO], title: CEO, domains: [LEADERSHIP]}
  CLOSER: {ambiguous: [closer], domains: [SALES]}
  BDR: {acronyms: [BDR], title: BDR, domains: [SALES]}
  SDR: {acronyms: [SDR], title: SDR, domains: [SALES]}
  SALES-MANAGER: {domains: [SALES]}
  ACCOUNT-EXECUTIVE: {domains: [SALES], acronyms: [AE]}
  COPYWRITER: {domains: [MARKETING], activities: [write sales page copy]}
fields:
  SALES: {Sales: [Vendas, comercial]}
  PRODUCT: {Product: [Produto]}
exclude: [closer to]
