# The rules for an ExecutionHook's spec and status, as someone who runs OPA would write them.
# The benchmark checks that this gives stagedoor's verdict on every example in the rule catalogue.
package system

hook := input.request.object

selection := hook.spec.podSelection

pods := selection.podContainerNamesList

label_selector := selection.podContainerSelector.podSelector

statuses := hook.status.hookStatuses

main := {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}

response := {"uid": input.request.uid, "allowed": true, "warnings": warn} if {
	count(deny) == 0
} else := {"uid": input.request.uid, "allowed": false, "warnings": warn, "status": {"code": 422, "message": concat(", ", deny)}}

is_label(name) if {
	count(name) <= 63
	regex.match(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`, name)
}

is_subdomain(name) if {
	count(name) <= 253
	regex.match(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`, name)
}

is_value(text) if {
	count(text) <= 63
	regex.match(`^([A-Za-z0-9]([-._A-Za-z0-9]*[A-Za-z0-9])?)?$`, text)
}

is_key(key) if regex.match(`^([a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$`, key)

repeats(items) if count({item | some item in items}) < count(items)

members contains "NamesList" if count(pods) > 0

members contains "Selector" if selection.podContainerSelector

container_lists contains pods[_].containerNames

container_lists contains selection.podContainerSelector.containerList

deny contains "spec.actionName: not a valid name" if not is_subdomain(object.get(hook, ["spec", "actionName"], ""))

deny contains "spec.podSelection: set exactly one member" if count(members) != 1

deny contains "spec.podSelection.type: not that of the member" if {
	selection.type != ""
	not selection.type in members
}

deny contains sprintf("spec.podSelection.podContainerNamesList[%d].podName: not a valid name", [i]) if {
	some i, pod in pods
	not is_subdomain(object.get(pod, "podName", ""))
}

deny contains "spec.podSelection: a pod is listed twice" if repeats([pod.podName | some pod in pods])

deny contains sprintf("spec.podSelection: %q is not a valid container name", [name]) if {
	some names in container_lists
	some name in names
	not is_label(name)
}

deny contains "spec.podSelection: a container is listed twice" if {
	some names in container_lists
	repeats(names)
}

deny contains sprintf("podSelector.matchLabels: %q is not a valid key", [key]) if {
	some key, _ in label_selector.matchLabels
	not is_key(key)
}

deny contains sprintf("podSelector.matchLabels: %q is not a valid value", [value]) if {
	some value in label_selector.matchLabels
	not is_value(value)
}

deny contains sprintf("podSelector.matchExpressions[%d]: not a valid requirement", [i]) if {
	some i, requirement in label_selector.matchExpressions
	not is_requirement(requirement)
}

is_requirement(requirement) if {
	is_key(requirement.key)
	values := object.get(requirement, "values", [])
	takes_values := {"In": true, "NotIn": true, "Exists": false, "DoesNotExist": false}
	takes_values[requirement.operator] == (count(values) > 0)
	every value in values { is_value(value) }
}

deny contains sprintf("status.hookStatuses[%d]: needs a pod and a container", [i]) if {
	some i, entry in statuses
	not names_container(entry)
}

names_container(entry) if {
	is_subdomain(entry.podName)
	is_label(entry.containerName)
}

deny contains "status.hookStatuses: a container is listed twice" if {
	repeats([[entry.podName, entry.containerName] | some entry in statuses])
}

deny contains sprintf("status.hookStatuses[%d].error.errorType: not Timeout or Error", [i]) if {
	some i, entry in statuses
	not object.get(entry.error, "errorType", "") in {"Timeout", "Error"}
}

warn contains "podSelector: selects every pod" if {
	selection.podContainerSelector
	not narrows
}

narrows if count(label_selector.matchLabels) > 0

narrows if count(label_selector.matchExpressions) > 0

warn contains sprintf("status.hookStatuses[%d].podName: not in the list", [i]) if {
	count(pods) > 0
	some i, entry in statuses
	is_subdomain(entry.podName)
	not entry.podName in {pod.podName | some pod in pods}
}
