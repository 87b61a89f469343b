// Fake credentials. Each is concatenated at run time, so that no literal looks like a live one, and contains MARKER.
export const MARKER = 'Zq8vT2mL';

const createBody = (length) => `${MARKER}x9Kd4Hs7`.repeat(length).slice(0, length);
const createPemLine = (word, label) => ['-----', word, ' ', label, '-----'].join('');
const createPem = (label, headers = '') =>
  `${createPemLine('BEGIN', label)}\n${headers}${createBody(64)}\n${createBody(64)}\n${createPemLine('END', label)}`;

export const PASSWORD = createBody(14);

export const KEYS = {
  Anthropic: ['sk', 'ant', 'api03', `${createBody(93)}AA`].join('-'),
  'Anthropic, of another length': ['sk', 'ant', 'api03', createBody(50)].join('-'),
  GitHub: ['ghp', createBody(36)].join('_'),
  Google: ['AI', 'za', createBody(35)].join(''),
  Groq: ['gsk', createBody(52)].join('_'),
  SendGrid: ['SG', createBody(22), createBody(43)].join('.'),
  Shopify: ['shpat', createBody(32)].join('_'),
  'Slack webhook': ['https://hooks.slack.com/services', 'T012AB3C4', 'B012AB3C4', createBody(24)].join('/'),
  'JSON Web Token': [`eyJ${createBody(20)}`, `eyJ${createBody(30)}`, createBody(43)].join('.'),
};

export const PRIVATE_KEYS = {
  RSA: createPem('RSA PRIVATE KEY'),
  'encrypted PKCS #8': createPem('ENCRYPTED PRIVATE KEY'),
  'encrypted PKCS #1': createPem('RSA PRIVATE KEY', 'Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B2C3D\n\n'),
  PGP: createPem('PGP PRIVATE KEY BLOCK', '\n'),
};

/** File names and texts that `import-secret` must report. */
export const SECRET_FILES = [
  ['env', `DB_PASSWORD=${PASSWORD}`],
  ['app.yaml', `db:\n  password: "!${PASSWORD}"`],
  ['.mcp.json', JSON.stringify({ mcpServers: { a: { env: { SERVICE_API_KEY: PASSWORD } } } })],
  ['mcp.json', JSON.stringify({ mcpServers: { a: { args: ['--api-key', PASSWORD] } } })],
  ['k8s.yaml', `apiVersion: v1\r\nkind: Secret\r\nmetadata:\r\n  name: db\r\ndata:\r\n  url: ${MARKER}\r\n`],
  ['key.txt', PRIVATE_KEYS['encrypted PKCS #1']],
  ['notes.md', `The key is \`${KEYS.Anthropic}\`.`],
];
