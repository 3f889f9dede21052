# Zendesk Support. Change 'support_agent' to your agent's name, and the kind to what you sort by.
sources:
  # A webhook's ticket events, which you forward to Kafka as they are.
  zendesk:
    topic: zendesk.ticket-events
    type: ticket-closed
    when: >-
      type == 'zen:event-type:ticket.comment_added' && lower(detail.status) == 'solved'
      && event.comment.is_public && event.comment.author.is_staff
    fields:
      id: detail.id
      ticket: detail.id
      agent: "'support_agent'"
      time: time
      subject: detail.requester_id
      responsibility: "detail.tags[0] || detail.type"
      title: detail.subject
      input: detail.description
      output: event.comment.body

  # A change of status carries no comment, so a ticket that is solved apart from its reply is learned
  # from the reply. A ticket counts once, however many replies it has.
  zendesk_replies:
    topic: zendesk.ticket-events
    type: run-result
    when: >-
      type == 'zen:event-type:ticket.comment_added' && lower(detail.status) != 'solved'
      && event.comment.is_public && event.comment.author.is_staff
    fields:
      id: event.comment.id
      ticket: detail.id
      agent: "'support_agent'"
      time: time
      subject: detail.requester_id
      responsibility: "detail.tags[0] || detail.type"
      title: detail.subject
      input: detail.description
      output: event.comment.body

  # Tickets with their comments, as in the full JSON export. The ids are the webhook's, so a ticket
  # that comes both ways counts once.
  zendesk_export:
    type: ticket-closed
    when: "status == 'solved' || status == 'closed'"
    fields:
      id: id
      ticket: id
      agent: "'support_agent'"
      time: updated_at
      subject: "requester_id || requester.id"
      responsibility: "tags[0] || type"
      title: subject
      input: description
      steps: >-
        [comments[?!public].{input: body},
         only(comments[1:], &author_id, requester_id || requester.id)[?public]
           .{input: join(': ', ['user', body || ''])}][]
      output: "text(except(comments[1:], &author_id, requester_id || requester.id)[?public].body)"

  zendesk_ratings:
    type: feedback
    when: "contains(['good', 'bad'], satisfaction_rating.score)"
    fields:
      id: id
      ticket: id
      agent: "'support_agent'"
      time: updated_at
      subject: "requester_id || requester.id"
      score: satisfaction_rating.score
      comment: satisfaction_rating.comment
