import { expect, test } from 'vitest';
import { resolveLaunchConfiguration } from '../../server/src/claude-code/launch-configuration.ts';
import { createMemoryTree } from '../support/memory.ts';

test.each([false, true])("a project's additional directories follow assumeTrust: %s", (assumeTrust) => {
  const settings = JSON.stringify({ permissions: { additionalDirectories: ['../lib'] } });
  const { host, cwd, at } = createMemoryTree({ 'ws/.claude/settings.json': settings });
  const launch = resolveLaunchConfiguration(host(), { cwd, assumeTrust });
  expect(launch.isInWorkingDirectories(at('lib/a.ts'))).toBe(assumeTrust);
});
