// The launch directory, readers and models that the pickers of the Effective Context view show.
import { formatNumber } from '../../../common/strings.ts';
import type { LaunchConfiguration } from '../../../claude-code/launch-configuration.ts';
import { listModelIds, resolveModel } from '../../../claude-code/models.ts';
import { listSubagentNames, resolveReader } from '../../../claude-code/reader.ts';
import { resolveSubagents } from '../../../claude-code/subagents.ts';
import { formatPath } from '../../../format/load-result.ts';
import { isListed } from '../../../model/context.ts';
import type { ContextChoices } from '../../../protocol.ts';

export function listChoices(launch: LaunchConfiguration): ContextChoices {
  const customSubagents = resolveSubagents(launch).filter(isListed);
  const pathsByName = new Map(customSubagents.map(({ name, definition }) => [name, definition.path]));
  const describeSubagent = (name: string) => {
    const path = pathsByName.get(name);
    if (path !== undefined) return formatPath(launch, path);
    return resolveReader(launch, { subagent: name }).launchFiles === 'all'
      ? 'built in'
      : 'built in, no CLAUDE.md at launch';
  };
  const describeModel = (id: string) => `${formatNumber(resolveModel(launch, id).contextWindow)}-token window`;
  return {
    launchDirectory: launch.cwd,
    subagents: listSubagentNames(launch).map((name) => ({ name, description: describeSubagent(name) })),
    models: listModelIds().map((id) => ({ id, description: describeModel(id) })),
    defaultModel: resolveReader(launch).model.id,
  };
}
