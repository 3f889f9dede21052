# Jira Service Management. Change 'it_agent' to your agent's name.
sources:
  # A finished issue with its comments: from the REST API (version 2 or 3), or a webhook that has them.
  # The request type is a custom field, whose number differs from site to site.
  jira:
    topic: jira.issues
    type: ticket-closed
    root: "issue || @"
    when: "fields.status.statusCategory.key == 'done' && fields.comment.comments"
    fields:
      id: key
      ticket: key
      agent: "'it_agent'"
      time: "fields.resolutiondate || fields.updated"
      subject: "fields.reporter.accountId || fields.reporter.key"
      responsibility: "fields.customfield_10010.requestType.name || fields.issuetype.name"
      title: fields.summary
      input: "text(fields.description) || fields.summary"
      steps: >-
        [fields.comment.comments[?jsdPublic == `false`].{input: text(body)},
         only(fields.comment.comments, &author.accountId || author.key,
              fields.reporter.accountId || fields.reporter.key)[?jsdPublic != `false`]
           .{input: join(': ', ['user', text(body) || ''])}][]
      output: >-
        text(except(fields.comment.comments, &author.accountId || author.key,
                    fields.reporter.accountId || fields.reporter.key)[?jsdPublic != `false`].body)

  # Jira Cloud's issue webhooks carry no comments, so this reads each public reply from its
  # `comment_created` webhook. That has no description, request type or reporter, and so `seasoned forget`
  # cannot find these by the customer. To have all of that, let an Automation rule send the resolved
  # issue ("Send web request", with the issue's data) for the source above, and delete this one.
  jira_comments:
    topic: jira.issues
    type: run-result
    when: >-
      webhookEvent == 'comment_created' && comment.jsdPublic != `false`
      && comment.author.accountType != 'customer'
      && (!(issue.fields.assignee) || comment.author.accountId == issue.fields.assignee.accountId)
    fields:
      id: comment.id
      ticket: issue.key
      agent: "'it_agent'"
      time: comment.created
      subject: issue.fields.reporter.accountId
      responsibility: issue.fields.issuetype.name
      input: "text(issue.fields.description) || issue.fields.summary"
      output: "text(comment.body)"
