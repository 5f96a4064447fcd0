export const command = (text, extra = {}) => ({
  type: "command_execution",
  parameters: { command: text },
  ...extra,
});

export const fileAction = (access, path, content?, extra = {}) => ({
  type: `file_${access}`,
  parameters: { path, content },
  ...extra,
});
