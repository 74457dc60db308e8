package handler_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/descant-text/descant/cms/handler"
	"github.com/descant-text/descant/cms/store"
)

func mount(mux *http.ServeMux, docs *store.Store, userOf func(*http.Request) string) {
	authorize := func(r *http.Request, access handler.Access) (author string, err error) {
		user := userOf(r)
		if user == "" && (access.Write || access.History) {
			return "", handler.ErrUnauthenticated
		}
		return user, nil
	}
	mux.Handle("/cms/", http.StripPrefix("/cms", handler.New(docs, authorize)))
}

func Example() {
	var docs *store.Store // from store.Open; a refused request never reaches it
	mux := http.NewServeMux()
	mount(mux, docs, func(*http.Request) string { return "" })

	response := httptest.NewRecorder()
	mux.ServeHTTP(response, httptest.NewRequest(http.MethodDelete, "/cms/docs/fair", nil))
	fmt.Print(response.Body)
	// Output: {"status":401,"title":"Unauthorized","detail":"log in first"}
}
