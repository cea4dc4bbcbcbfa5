"""An agentenv plug-in that deploys no container: it hands over the exported class that the test serves on loopback."""

import os

from agent_env.env.env import DeployedEnv
from agent_env.providers.env_providers.env_provider import EnvironmentProvider


class HostedClass(EnvironmentProvider):
    type = "hosted_class"

    async def deploy(self, env, sandbox_provider, **options):
        mcp_url = f"{os.environ['HOSTED_CLASS_URL']}/mcp"
        return DeployedEnv(env_id=env.id, env_version=env.version, env_provider_type=self.type, mcp_url=mcp_url)

    async def close(self):
        pass
