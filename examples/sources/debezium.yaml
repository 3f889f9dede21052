# A Debezium change stream of a `tickets` table. Change the column names to yours.
# On Postgres, run `ALTER TABLE tickets REPLICA IDENTITY FULL`. Without that, an update leaves out
# each long text that it did not change, and the event fails.
# With the Avro converter, add `format: avro`.
sources:
  debezium:
    topic: desk.public.tickets
    type: ticket-closed
    root: "payload || @" # with schemas.enable=true, the JSON converter wraps each change
    when: "contains(['solved', 'failed'], after.status)"
    fields:
      id: after.id
      ticket: after.id
      agent: after.assignee
      time: "utc(after.updated_at)"
      subject: after.customer_id
      responsibility: after.category
      input: after.question
      steps: "from_json(after.tool_calls)" # a jsonb column comes as text
      output: after.answer
      status: after.status
