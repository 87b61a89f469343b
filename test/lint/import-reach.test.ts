import { describe, expect, test } from 'vitest';
import { createRule } from '../support/tree.ts';
import { checkRule } from './check.ts';

describe('import-external', () => {
  const CODE = 'import-external';
  const APPROVED = { 'home/.claude.json': '{"projects":{"${ROOT}/ws":{"hasClaudeMdExternalIncludesApproved":true}}}' };

  test('an import from outside needs approval', () => {
    const files = { 'ws/CLAUDE.md': '«@../shared.md» «@~/me.md» «@link.md»', 'ws/link.md': { link: '../other.md' } };
    const result = checkRule(CODE, { ...files, 'shared.md': 'S', 'home/me.md': 'M', 'other.md': 'O' });
    expect(result.messages[0]).toContain('only for a user who has approved');
  });

  test('approval counts at launch, and never on a read', () => {
    const files = { 'ws/CLAUDE.md': '@../a.md', 'ws/pkg/CLAUDE.md': '«@../../b.md»', 'a.md': 'A', 'b.md': 'B' };
    expect(checkRule(CODE, { ...files, ...APPROVED }).messages[0]).toContain('even with approval');
  });

  test("the user's own files import from anywhere", () => {
    checkRule(CODE, { 'home/.claude/CLAUDE.md': '@~/me.md', 'home/me.md': 'M' });
  });

  test('with repositoryOnly, the finding does not depend on whether the file exists', () => {
    const files = { 'ws/CLAUDE.md': '«@../here.md» «@../gone.md» «@~/gone.md»', 'here.md': 'H' };
    expect(checkRule(CODE, files, { repositoryOnly: true }).otherWarnings).toEqual([]);
  });
});

describe('import-loads-at-launch', () => {
  const CODE = 'import-loads-at-launch';
  const FILES = {
    'ws/src/a.ts': '',
    'ws/.claude/rules/a.md': `${createRule('src/**')}«@../../guide.md»\n`,
    'ws/guide.md': 'G',
  };

  test.each(['G', '---\ntitle: Guide\n---\nG'])('with the same paths, %j waits for the read', (guide) => {
    const result = checkRule(CODE, { ...FILES, 'ws/guide.md': guide });
    expect(result.messages[0]).toContain('loads in every session');
    const after = result.fix('the same paths');
    expect([after.loaded(), after.findings]).toEqual([[], []]);
    expect(after.loaded('ws/src/a.ts')).toEqual(['ws/.claude/rules/a.md', 'ws/guide.md']);
  });

  test('a file that is only named does not load', () => {
    expect(checkRule(CODE, FILES).fix('Only name').loaded('ws/src/a.ts')).toEqual(['ws/.claude/rules/a.md']);
  });

  test("a nested rule's import loads on any read in its directory", () => {
    const files = {
      'ws/p/a.ts': '',
      'ws/p/.claude/rules/a.md': `${createRule('*.ts')}«@../../g.md»\n`,
      'ws/p/g.md': 'G',
    };
    const result = checkRule(CODE, files);
    expect(result.messages[0]).toContain('when Claude reads a file in p/');
    expect(result.fix('the same paths').loaded('ws/p/b.py')).toEqual([]);
  });

  test.each([
    ['CLAUDE.md imports it too', { 'ws/CLAUDE.md': '@guide.md' }],
    ['it has paths of its own', { 'ws/guide.md': createRule('src/**') }],
    ['the rule has no paths', { 'ws/.claude/rules/a.md': '@../../guide.md' }],
    ['it is a rule itself', { 'ws/.claude/rules/a.md': `${createRule('src/**')}@b.md`, 'ws/.claude/rules/b.md': 'B' }],
  ])('it is not reported when %s', (_, files) => {
    checkRule(CODE, { ...FILES, 'ws/.claude/rules/a.md': `${createRule('src/**')}@../../guide.md\n`, ...files });
  });
});

describe('import-secret', () => {
  const CODE = 'import-secret';
  const TOKEN = ['ghp', 'a1B2c3D4e5F6'.repeat(3)].join('_');

  test.each([
    ['.env', 'PASSWORD=hunter2 @docs/hunter2.md'],
    ['deploy/prod.env', 'PASSWORD=hunter2'],
    ['id_ed25519', 'hunter2'],
    ['config/credentials.json', '{"a":"hunter2"}'],
    ['.npmrc', '//registry.example/:_authToken=hunter2hunter2'],
    ['notes.txt', `${'-----BEGIN'} RSA PRIVATE KEY-----\nhunter2hunter2hunter2hunter2`],
    ['.mcp.json', `{"hunter2":"${TOKEN}"}`],
    ['.mcp.json', '{ "env": { "DB_PASSWORD": "hunter2hunter" } }'],
    ['auth.json', '{ "http-basic": { "a": { "username": "me", "password": "hunter2Hunter" } } }'],
    ['.mcp.json', '{ "headers": { "Authorization": "Bearer hunter2Zq8Hd93kLm" } }'],
    ['deploy.sh', 'export DB_PASSWORD=hunter2Zq'],
    ['db.py', 'PASSWORD = "hunter2Zq"'],
    ['settings.py', "SECRET_KEY = 'django-insecure-hunter2(x9v!2m#q8z@w7r)t5y^u1i*o0p-a4s6d=f2g'"],
    ['wp-config.php', "define('DB_PASSWORD', 'hunter2Zq');"],
    ['settings.xml', '<password>hunter2Zq</password>'],
    ['web.config', '<add key="ApiKey" value="hunter2Zq" />'],
    ['kubeconfig', 'user:\n  token: hunter2Zq'],
    ['compose.yml', 'DB_PASS: hunter2Zq'],
    ['local.settings.json', '{ "Storage": "AccountName=a;AccountKey=hunter2Zq==;" }'],
    ['wallet.yml', `private_key: hunter2${'a1B2c3D4'.repeat(4)}`],
    ['database.php', "['password' => 'hunter2Zq']"],
    ['token.json', '{ "a": "hunter2" }'],
    ['.npmrc', '//registry.example/:_password=hunter2Zm9v'],
    ['config/database.yml', 'production:\r\n  password: hunter2!Zq\r\n'],
    ['appsettings.json', '{ "Main": "Server=db;User Id=sa;Password=hunter2Zq;" }'],
    ['app.toml', 'url = "postgres://app:hunter2Zq@db/shop"'],
  ])('%s is reported without its text, and stops loading', (name, text) => {
    const result = checkRule(CODE, { 'ws/CLAUDE.md': `See «@${name}» now.\n`, [`ws/${name}`]: text });
    expect([result.messages.join().includes('hunter2'), result.otherWarnings]).toEqual([false, []]);
    expect(result.fix('Only name').loaded()).toEqual(['ws/CLAUDE.md']);
  });

  test('a symlink to a secret file is reported', () => {
    checkRule(CODE, { 'ws/CLAUDE.md': '«@notes.md»', 'ws/notes.md': { link: '.env' }, 'ws/.env': 'A=1' });
  });

  test.each([
    ['docs/secrets.md', 'Keep them in the vault.'],
    ['credentials.example.json', '{}'],
    ['src/secrets.ts', 'export const read = () => process.env.KEY;'],
    ['.npmrc', '//registry.example/:_authToken=${NPM_TOKEN}'],
    ['package.json', '{ "dependencies": { "jsonwebtoken": "9.0.2-beta1", "x-token": "workspace:1.0" } }'],
    ['compose.yml', 'POSTGRES_PASSWORD: postgres\nURL: postgres://app:password1@db/a\nAPI_KEY: ${KEY_2024}'],
    ['locales/en.json', '{ "password": "Password", "token": "color.blue-500", "secret": "Keep 1 secret" }'],
    ['src/form.ts', "const fields = ['password', 'address2Line'];\nconst key = { token: 'sha256(body)' };"],
    ['rules.php', "['password' => 'required|min:8|confirmed']"],
    ['routes.rb', "post 'token' => 'oauth2#create'\nget 'password' => 'sessions#reset_v2'"],
    ['app.yml', 'private_key: certs/server2024.key\nssh_private_key: id_ed25519\nkms_master_key: alias/aws/s3'],
    ['gpu.ts', 'const step = { render_pass: "gbuffer_v2" };'],
    ['app.xml', '<PublicKeyToken>b77a5c561934e089</PublicKeyToken>'],
    ['src/auth.ts', 'const token = sha256Digest;'],
    ['config.example.yml', 'password: hunter2Zq'],
    ['config.json', `{"token":"ghp_${'x'.repeat(36)}"}`],
  ])('%s is not reported', (name, text) => {
    checkRule(CODE, { 'ws/CLAUDE.md': `@${name}\n`, [`ws/${name}`]: text });
  });
});
