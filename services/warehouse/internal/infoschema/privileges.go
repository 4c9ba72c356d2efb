package infoschema

import metastorev1 "tarn/proto/tarn/metastore/v1"

// privilegeView lists the grants on the objects of a kind. nameColumns say which object each is on.
func privilegeView(kind metastorev1.SecurableKind, nameColumns string) view {
	return view{privilegeColumns(nameColumns), func(s *scan) error { return s.privileges(kind) }}
}

func privilegeColumns(nameColumns string) string {
	return "grantor grantee " + nameColumns + " privilege_type is_grantable inherited_from"
}

func (s *scan) privileges(kind metastorev1.SecurableKind) error {
	grants, err := listWithin(s.listCatalogs, func(catalog *metastorev1.Catalog) ([]*metastorev1.Grant, error) {
		reply, err := s.Metastore.ListGrants(s.Context, &metastorev1.ListGrantsRequest{Kind: kind, Catalog: catalog.GetName()})
		return reply.GetGrants(), err
	})
	s.addGrants(grants)
	return err
}

func (s *scan) metastorePrivileges() error {
	on := &metastorev1.Securable{Kind: metastorev1.SecurableKind_SECURABLE_KIND_METASTORE}
	reply, err := s.Metastore.GetGrants(s.Context, &metastorev1.GetGrantsRequest{On: on})
	s.addGrants(reply.GetGrants())
	return err
}

func (s *scan) addGrants(grants []*metastorev1.Grant) {
	for _, grant := range grants {
		var parts [3]string
		copy(parts[:], grant.GetOn().GetName())
		name := &metastorev1.Name{Catalog: parts[0], Schema: parts[1], Name: parts[2]}
		facts := row{
			"grantor": grant.GetGrantor(), "grantee": grant.GetPrincipal(), "privilege_type": grant.GetPrivilege(),
			"is_grantable": "NO", "inherited_from": "NONE",
			"metastore_id": metastorev1.MetastoreID, "catalog_name": name.GetCatalog(), "schema_name": name.GetSchema(),
		}
		if holder := grant.GetInheritedFrom(); holder != nil {
			facts["inherited_from"] = holder.GetKind().Word()
		}
		s.add(facts, nameRow("table", name), nameRow("volume", name), nameRow("specific", name), nameRow("routine", name))
	}
}
