import type { Recipe } from './recipe';

// Stands for the user's one-time review of new hooks.
const TRUST_HOOKS = '--dangerously-bypass-hook-trust';

export const codex: Recipe = {
  shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
  mcp: (tool) => ({ namespace: 'mcp__taskbell', tool }),
  seed(sandbox, modelUrl) {
    sandbox.write(
      '.codex/config.toml',
      `model = "fake-model"
model_provider = "fake"
check_for_update_on_startup = false
disable_paste_burst = true

[analytics]
enabled = false

[features]
plugins = false

[projects.${JSON.stringify(sandbox.project)}]
trust_level = "trusted"

[model_providers.fake]
name = "fake"
base_url = "${modelUrl}/v1"
wire_api = "responses"
env_key = "FAKE_KEY"
request_max_retries = 0
stream_max_retries = 0
`,
    );
    return { FAKE_KEY: 'dummy' };
  },
  headless: (prompt) => ['exec', TRUST_HOOKS, prompt],
  permissions: { allow: ['-s', 'danger-full-access'], ask: ['-s', 'read-only', '-c', 'approval_policy="on-request"'] },
  // The daemon would copy 400 MB into each new home.
  terminal: { args: ['--no-daemon', TRUST_HOOKS], ready: /fake-model.*·/ },
};
