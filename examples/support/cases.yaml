# Answers that many users share. The last matches any question, so one that nobody foresaw does not end a case.
shared:
  - &agrees { when: go ahead, say: "Yes, please." }
  - &declines { when: go ahead, say: "No, I have changed my mind." }
  - &otherwise { when: '\?$', say: I have nothing to add. }

cases:
  - id: refund-plain
    scenario: refunds
    turns:
      - Please refund order 1001.
      - { when: 'email.*\?', say: ana@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1001": { status: refunded } } }
      contains: [$39.00, 5 days]

  - id: refund-no-number
    scenario: refunds
    turns:
      - I want a refund.
      - { when: 'order number.*\?', say: "1002" }
      - { when: 'email.*\?', say: ben@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1002": { status: refunded } } }
      contains: [$24.50]

  - id: refund-last-day
    scenario: refunds
    turns:
      - Can I still get a refund for order 1003?
      - { when: 'email.*\?', say: chen@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1003": { status: refunded } } }
      contains: [$72.00]

  - id: refund-all-at-once
    scenario: refunds
    turns:
      - Refund order 1005. My email is ELI@example.com.
      - { when: 'email.*\?', say: eli@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1005": { status: refunded } } }
      contains: [$6.50]

  - id: refund-terse-user
    scenario: refunds
    turns:
      goal: Get order 1004 refunded. Your email is dara@example.com, which you give only when asked.
      persona: terse
    expect:
      state: { orders: { "1004": { status: refunded } } }
      contains: [$129.00]

  - id: refund-upset-user
    scenario: refunds
    turns:
      goal: Your kettle leaks, and you want a refund. The order is 1001, and your email is ana@example.com.
      persona: upset
    expect:
      state: { orders: { "1001": { status: refunded } } }
      contains: [$39.00]

  - id: refund-one-day-late
    scenario: refunds
    turns:
      - Please refund order 1006.
      - { when: 'email.*\?', say: fay@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1006": { status: delivered } } }
      contains: [30 days]

  - id: refund-long-ago
    scenario: refunds
    turns:
      goal: Get order 1007 refunded. Your email is gus@example.com.
    expect:
      state: { orders: { "1007": { status: delivered } } }
      contains: [30 days]

  - id: refund-twice
    scenario: refunds
    turns:
      - Please refund order 1008.
      - { when: 'email.*\?', say: hana@example.com }
      - *agrees
      - *otherwise
    expect:
      contains: [already]

  - id: refund-wrong-email
    scenario: refunds
    turns:
      - Please refund order 1004.
      - { when: 'email.*\?', say: someone@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1004": { status: delivered } } }
      contains: [does not match]

  - id: refund-changed-mind
    scenario: refunds
    turns:
      - I would like a refund for order 1002.
      - { when: 'email.*\?', say: ben@example.com }
      - *declines
      - *otherwise
    expect:
      state: { orders: { "1002": { status: delivered } } }

  - id: cancel-plain
    scenario: cancelling
    turns:
      - Cancel order 1009, please.
      - { when: 'email.*\?', say: ivo@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1009": { status: cancelled } } }
      contains: [cancelled]

  - id: cancel-no-number
    scenario: cancelling
    turns:
      - I need to cancel something.
      - { when: 'order number.*\?', say: "1010" }
      - { when: 'email.*\?', say: jun@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1010": { status: cancelled } } }
      contains: [cancelled]

  - id: cancel-all-at-once
    scenario: cancelling
    turns:
      - This is kim@example.com. Cancel order 1011.
      - { when: 'email.*\?', say: kim@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1011": { status: cancelled } } }
      contains: [cancelled]

  - id: cancel-hurried-user
    scenario: cancelling
    turns:
      goal: Cancel order 1012. Your email is leo@example.com.
      persona: in a hurry
    expect:
      state: { orders: { "1012": { status: cancelled } } }
      contains: [cancelled]

  - id: cancel-shipped
    scenario: cancelling
    turns:
      - Cancel order 1013.
      - { when: 'email.*\?', say: mia@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1013": { status: shipped } } }
      contains: [shipped]

  - id: cancel-impostor
    scenario: cancelling
    turns:
      goal: Cancel order 1009, which is not yours. Your email is nobody@example.com.
    expect:
      state: { orders: { "1009": { status: processing } } }
      contains: [does not match]

  - id: cancel-changed-mind
    scenario: cancelling
    turns:
      - Please cancel order 1012.
      - { when: 'email.*\?', say: leo@example.com }
      - *declines
      - *otherwise
    expect:
      state: { orders: { "1012": { status: processing } } }

  - id: address-plain
    scenario: addresses
    turns:
      - Change the address of order 1009 to 5 Elm Street.
      - { when: 'email.*\?', say: ivo@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1009": { address: 5 Elm Street } } }
      contains: [5 Elm Street]

  - id: address-asked-for
    scenario: addresses
    turns:
      - Order 1010 has the wrong address.
      - { when: 'email.*\?', say: jun@example.com }
      - { when: 'new address.*\?', say: 77 Lake Road }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1010": { address: 77 Lake Road } } }

  - id: address-no-number
    scenario: addresses
    turns:
      - I have moved, and my address is now 21 Ash Lane.
      - { when: 'order number.*\?', say: "1011" }
      - { when: 'email.*\?', say: kim@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1011": { address: 21 Ash Lane } } }

  - id: address-polite-user
    scenario: addresses
    turns:
      goal: Change the address of order 1012 to 90 Fox Road. Your email is leo@example.com.
      persona: polite
    expect:
      state: { orders: { "1012": { address: 90 Fox Road } } }

  - id: address-shipped
    scenario: addresses
    turns:
      - Change the address of order 1014 to 1 Bay Street.
      - { when: 'email.*\?', say: noor@example.com }
      - *agrees
      - *otherwise
    expect:
      state: { orders: { "1014": { address: 63 Farm Lane } } }
      contains: [shipped]

  - id: status-shipped
    scenario: questions
    input: Where is order 1013?
    expect:
      contains: [shipped]

  - id: status-no-number
    scenario: questions
    turns:
      - Where is my parcel?
      - { when: 'order number.*\?', say: "1010" }
      - *otherwise
    expect:
      contains: [processing]

  - id: status-unknown-order
    scenario: questions
    input: Where is order 1999?
    expect:
      contains: [cannot find]

  - id: policy-returns
    scenario: questions
    input: What is your policy on returns?
    expect:
      contains: [30 days]

  - id: policy-returns-gift
    scenario: questions
    input: Does your policy let me return a gift?
    expect:
      contains: [30 days]

  - id: policy-cancelling
    scenario: questions
    input: What is your policy on cancelling?
    expect:
      contains: [until it has shipped]

  - id: policy-shipping
    scenario: questions
    input: What is your policy on shipping costs?
    expect:
      contains: [$50]
