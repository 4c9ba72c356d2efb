package minioadmin

import (
	"strings"
	"time"

	"tarn/internal/fault"
	"tarn/services/vault/internal/s3keys"
)

type userInfo struct {
	Policies string    `json:"policyName,omitempty"`
	Status   string    `json:"status"`
	Updated  time.Time `json:"updatedAt"`
}

func infoOfUser(user s3keys.Key) userInfo {
	info := userInfo{Policies: strings.Join(user.Policies, ","), Status: "enabled", Updated: user.Updated}
	if user.Disabled {
		info.Status = "disabled"
	}
	return info
}

func isDisabled(status string) (bool, error) {
	switch status {
	case "enabled", "on":
		return false, nil
	case "disabled", "off":
		return true, nil
	}
	return false, fault.Invalidf("A status is enabled or disabled, not %q.", status)
}

// addUser gives a user who exists a new secret, and keeps its policies.
func addUser(c *call) (any, error) {
	var request struct {
		SecretKey string `json:"secretKey"`
		Status    string `json:"status"`
	}
	if err := c.read(&request); err != nil {
		return nil, err
	}
	name := c.query.Get("accessKey")
	user, _, err := c.Key(name)
	if err != nil {
		return nil, err
	}
	if !user.IsUser() {
		return nil, taken(name)
	}
	if user.Disabled, err = isDisabled(request.Status); err != nil {
		return nil, err
	}
	user.AccessKey, user.SecretKey = name, request.SecretKey
	return nil, c.PutKey(user)
}

func listUsers(c *call) (any, error) {
	users, err := c.KeysOf("")
	infos := map[string]userInfo{}
	for _, user := range users {
		infos[user.AccessKey] = infoOfUser(user)
	}
	return infos, err
}

func describeUser(c *call) (any, error) {
	name := c.query.Get("accessKey")
	if err := c.allowFor(name, "GetUser"); err != nil {
		return nil, err
	}
	user, err := c.User(name)
	return infoOfUser(user), err
}

func setUserStatus(c *call) (any, error) {
	disabled, err := isDisabled(c.query.Get("status"))
	if err != nil {
		return nil, err
	}
	action := "EnableUser"
	if disabled {
		action = "DisableUser"
	}
	if err := c.allow(action); err != nil {
		return nil, err
	}
	user, err := c.User(c.query.Get("accessKey"))
	if err != nil {
		return nil, err
	}
	user.Disabled = disabled
	return nil, c.PutKey(user)
}

func removeUser(c *call) (any, error) {
	user, err := c.User(c.query.Get("accessKey"))
	if err != nil {
		return nil, err
	}
	return nil, c.RemoveKey(user)
}

func taken(accessKey string) error {
	return fault.New(fault.Invalid, "XMinioAdminInvalidAccessKey", "The access key %s is taken.", accessKey)
}
