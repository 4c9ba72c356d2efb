package minioadmin

import (
	"tarn/internal/fault"
	"tarn/services/vault/internal/s3keys"
)

func listKeys(c *call) (any, error) {
	infos, err := c.keysOf(c.userOrCaller(c.query.Get("user")))
	return map[string]any{"accounts": infos}, err
}

func listKeysByUser(c *call) (any, error) {
	users, err := c.listedUsers()
	if err != nil {
		return nil, err
	}
	reply := map[string]any{}
	for _, name := range users {
		user := c.userOrCaller(name)
		infos, err := c.keysOf(user)
		if err != nil {
			return nil, err
		}
		// Tarn issues no temporary keys, which are all that the other types ask for.
		switch c.query.Get("listType") {
		case "all", "svcacc-only":
			reply[user] = map[string]any{"serviceAccounts": infos}
		case "users-only":
			reply[user] = map[string]any{}
		}
	}
	return reply, nil
}

func (c *call) listedUsers() (names []string, err error) {
	if c.query.Get("all") != "true" {
		if names = c.query["users"]; len(names) == 0 {
			names = []string{c.caller.User}
		}
		return names, nil
	}
	if c.allow("ListUsers") != nil {
		// On exactly these words, mc asks again for the caller's own keys.
		return nil, fault.New(fault.Denied, "AccessDenied", "Access Denied.")
	}
	users, err := c.KeysOf("")
	for _, user := range users {
		names = append(names, user.AccessKey)
	}
	if c.caller.IsRoot() {
		names = append(names, s3keys.RootName)
	}
	return names, err
}

func (c *call) keysOf(user string) (infos []keyInfo, err error) {
	if err := c.allowFor(user, "ListServiceAccounts"); err != nil {
		return nil, err
	}
	if user != s3keys.RootName {
		if _, err := c.User(user); err != nil {
			return nil, err
		}
	}
	keys, err := c.KeysOf(user)
	for _, key := range keys {
		infos = append(infos, infoOfKey(key))
	}
	return infos, err
}
