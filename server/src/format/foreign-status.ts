export const FOREIGN_STATUS_LABELS = {
  unreviewed: 'can load',
  changed: 'changed since it was kept',
  kept: 'kept',
  imported: 'imported on purpose',
  quiet: 'cannot load',
};
