# A refund desk. `make demo MODEL=name` gives that model to the manager and the approver.
manager: {model: null}
agents:
  refund_agent: {agent_type: llm}
  approver: {agent_type: human, intent_model: null}
  billing: {agent_type: programmatic}
