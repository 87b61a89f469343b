import { expect, it } from 'vitest';
import { keepStoredOrder } from '../conformance/recorder/stored-order.ts';

const files = {
  'ws/CLAUDE.md': 'x',
  'ws/.claude/rules/a.md': '@../../docs/a.md',
  'ws/.claude/rules/b.md': 'x',
  'ws/.claude/rules/link.md': { link: '../../docs/linked.md' },
  'ws/.claude/rules/scoped.md': '---\npaths: src\n---\nx',
  'ws/docs/a.md': 'x',
  'ws/docs/linked.md': 'x',
  'home/.claude/rules/user.md': 'x',
};
const [root, a, b, , scoped, imported, linked, user] = Object.keys(files).map((path) => ({ path, text: 'x' }));
const atLaunch = (launch) => ({ launch, onRead: {} });
const onRead = (list) => ({ launch: [], onRead: { 'ws/src/a.ts': list } });

it("keeps the stored order of a directory's rules, with their imports and links", () => {
  const expected = atLaunch([root, a, imported, b, linked]);
  const recorded = atLaunch([root, linked, b, a, imported]);
  expect(keepStoredOrder({ name: '', files, expected }, recorded)).toEqual(expected);
});

it.each([
  ['a rule passes CLAUDE.md', atLaunch([root, a]), atLaunch([a, root])],
  ['rules of two directories change places', atLaunch([user, b]), atLaunch([b, user])],
  ['a path rule passes a plain one', onRead([b, scoped]), onRead([scoped, b])],
  ['a text changes', atLaunch([a, b]), atLaunch([b, { ...a, text: 'y' }])],
  ['another rule loads', atLaunch([a]), atLaunch([b])],
])('takes the new recording when %s', (_change, expected, recorded) => {
  expect(keepStoredOrder({ name: '', files, expected }, recorded)).toEqual(recorded);
});
