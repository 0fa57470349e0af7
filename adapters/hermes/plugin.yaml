name: farebox
version: "1"
description: Sends each prompt to the cheapest model that will do, and holds the agent to your rules.
provides_tools:
  - load_tools
