#!/usr/bin/env bash
# What a client in any language does: JSON onto a topic, or JSON over HTTP. It needs kcat, curl
# and jq. `seasoned topics --agent billing` creates the reply topic first.
set -euo pipefail

tenant=default agent=billing
mesh=${SEASONED_MESH_PREFIX:-mesh} experience=${SEASONED_EXPERIENCE_PREFIX:-experience}
id=$(date +%s)-$$

kafka() { kcat -q -b "$SEASONED_KAFKA_BOOTSTRAP" "$@"; }
api() { curl -fsS -H "Authorization: Bearer $SEASONED_TOKEN" "$SEASONED_URL/api/$1" "${@:2}"; }
retry() {
  for _ in {1..100}; do "$@" 2>/dev/null && return; sleep 0.2; done
  echo "gave up on: $*" >&2
  return 1
}

echo "== Publish a result onto Kafka, and see what became of it"
jq -nc --arg id "$id" --arg agent "$agent" '{
  id: $id, agent: $agent, responsibility: "charge card", input: "Charge 80 EUR", status: "failed",
  failure: {kind: "business", reason: "An expired card cannot be charged."}
}' | kafka -P -t "$mesh.run-result" -k "$agent"
retry api "events/run-result/$id" | jq -r .state

echo "== Remember over HTTP"
api "agents/$agent/experience" -H "Content-Type: application/json" -d '{
  "kind": "send invoice", "outcome": "worked", "lesson": "Send invoices as PDF."
}' | jq -r .lesson

echo "== Recall over HTTP"
api "agents/$agent/experience/recall" -H "Content-Type: application/json" \
  -d '{"kind": "charge card"}' | jq -r .prompt

echo "== Recall over Kafka"
hash=$(printf '%s\0%s' "$tenant" "$agent" | sha256sum | cut -c1-16)
replies=$experience.reply.$tenant.$agent.$hash
jq -nc --arg id "$id" --arg agent "$agent" '{id: $id, agent: $agent, query: "send an invoice"}' |
  kafka -P -t "$experience.recall"
reply() { kafka -C -t "$replies" -o -100 -e | jq -er --arg id "$id" 'select(.id == $id).prompt'; }
retry reply
