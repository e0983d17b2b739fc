// A complete adapter for the profile `threshold`. It needs only the standard library.
//
//	quorumkit run --exec "go run adapter.go" --timeout 60
//
// Replace the first half by calls to your own implementation. An adapter translates and decides
// nothing: for a step that yours cannot express, return Object{"error": "not-implemented"}.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
)

// The implementation

type Vote struct{ Voter, Vote string }

type Proposal struct {
	Type         string
	Participants []string
	Votes        []Vote
	Expires, Now int64
	Threshold    *int
	Quorum       int
}

func tally(votes []Vote) map[string]int {
	counts := map[string]int{"approve": 0, "reject": 0, "abstain": 0}
	for _, vote := range votes {
		counts[vote.Vote]++
	}
	return counts
}

func evaluate(proposal Proposal) string {
	outcome := decide(proposal)
	if outcome == "pending" && proposal.Now > proposal.Expires {
		return "inconclusive"
	}
	return outcome
}

func decide(proposal Proposal) string {
	size, counts := len(proposal.Participants), tally(proposal.Votes)
	silent, toApprove, toReject := size-len(proposal.Votes), size/2+1, size/2+1
	byThreshold := proposal.Type == "threshold"
	if proposal.Type == "consensus" {
		toApprove, toReject = size, 1
	} else if byThreshold && proposal.Threshold != nil {
		toApprove = *proposal.Threshold
	}
	switch {
	case len(proposal.Votes) < proposal.Quorum:
		return "pending"
	case counts["approve"] >= toApprove:
		return "approved"
	case byThreshold && counts["approve"]+silent < toApprove:
		return "rejected"
	case !byThreshold && counts["reject"] >= toReject:
		return "rejected"
	case silent > 0:
		return "pending"
	}
	return "inconclusive"
}

// The adapter

type Object = map[string]any

type Step struct {
	Op string
	Proposal
}

type Request struct {
	Cmd   string
	ID    json.RawMessage
	Steps json.RawMessage
}

func perform(step Step) any {
	if step.Op == "tally" {
		return tally(step.Votes)
	}
	if step.Type == "ranked" || step.Type == "allocation" {
		return Object{"error": "unsupported-type"}
	}
	return Object{"outcome": evaluate(step.Proposal)}
}

func answer(request Request) (reply Object) {
	if request.Cmd == "hello" {
		return Object{
			"protocol":       1,
			"implementation": Object{"name": "threshold-go", "version": "1.0.0", "language": "go"},
			"profiles":       Object{"threshold": Object{"features": []string{}}},
		}
	}
	defer func() {
		if cause := recover(); cause != nil {
			reply = Object{"id": request.ID, "fault": fmt.Sprint("panic: ", cause)}
		}
	}()
	var steps []Step
	if err := json.Unmarshal(request.Steps, &steps); err != nil {
		return Object{"id": request.ID, "fault": err.Error()}
	}
	results := make([]any, len(steps))
	for index, step := range steps {
		results[index] = perform(step)
	}
	return Object{"id": request.ID, "results": results}
}

func main() {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	// Whatever your own code prints goes to standard error, so it is not taken for a reply.
	os.Stdout = os.Stderr
	for {
		var request Request
		err := requests.Decode(&request)
		if err == nil {
			err = replies.Encode(answer(request))
		}
		if err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
	}
}
